sources += files(
  'factory.cpp',
  'figures.cpp',
  'keys.cpp',
  'new_file_system.cpp',
  'warnings.cpp',
)
