sources += files(
  'abilities.cpp',
  'counters.cpp',
  'experiment.cpp',
  'file_set.cpp',
  'fio_export.cpp',
  'keys.cpp',
  'owned_folder.cpp',
  'scratch_files.cpp',
  'target.cpp',
  'workload.cpp',
)
