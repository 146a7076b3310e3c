sources += files(
  'encoding.cpp',
  'error.cpp',
  'fields.cpp',
  'json.cpp',
  'random.cpp',
  'text.cpp',
  'units.cpp',
)
