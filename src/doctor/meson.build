sources += files(
  'abilities.cpp',
  'check.cpp',
  'machine.cpp',
  'storage.cpp',
)
