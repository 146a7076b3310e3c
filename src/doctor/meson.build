sources += files(
  'abilities.cpp',
  'check.cpp',
  'commands.cpp',
  'doctor.cpp',
  'machine.cpp',
  'output.cpp',
  'storage.cpp',
)
