sources += files(
  'clock.cpp',
  'file.cpp',
  'limits.cpp',
  'line_reader.cpp',
  'mapping.cpp',
  'page_cache.cpp',
  'signals.cpp',
  'sysfs.cpp',
)
