sources += files(
  'catalogue.cpp',
  'format_name.cpp',
  'scenario_source.cpp',
  'stored.cpp',
)
