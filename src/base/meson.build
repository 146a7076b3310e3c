sources += files(
  'cpu_list.cpp',
  'encoding.cpp',
  'error.cpp',
  'fields.cpp',
  'json.cpp',
  'random.cpp',
  'text.cpp',
  'units.cpp',
)
