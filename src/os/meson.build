sources += files(
  'child.cpp',
  'clock.cpp',
  'file.cpp',
  'input.cpp',
  'limits.cpp',
  'mapping.cpp',
  'page_cache.cpp',
  'scheduling.cpp',
  'signals.cpp',
  'sysfs.cpp',
  'usage.cpp',
  'worker.cpp',
)
