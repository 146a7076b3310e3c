sources += files(
  'abilities.cpp',
  'check.cpp',
  'doctor.cpp',
  'machine.cpp',
  'output.cpp',
  'storage.cpp',
)
