sources += files(
  'experiment.cpp',
  'file_set.cpp',
  'keys.cpp',
  'owned_folder.cpp',
  'scratch_files.cpp',
  'target.cpp',
  'workload.cpp',
)
