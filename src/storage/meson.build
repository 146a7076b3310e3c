sources += files(
  'ballast.cpp',
  'cold_start.cpp',
  'directory_lock.cpp',
  'owned_folder.cpp',
  'place.cpp',
  'probe.cpp',
  'probe_budget.cpp',
  'scratch_files.cpp',
  'spot_check.cpp',
)
