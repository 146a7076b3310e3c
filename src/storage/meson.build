sources += files(
  'directory_lock.cpp',
  'owned_folder.cpp',
  'place.cpp',
  'scratch_files.cpp',
)
