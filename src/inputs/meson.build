sources += files(
  'catalogue.cpp',
  'format_name.cpp',
  'how_many.cpp',
  'scenario_source.cpp',
  'stored.cpp',
)
