sources += files(
  'experiment.cpp',
  'kind.cpp',
  'own_files.cpp',
  'stores.cpp',
  'stream_runner.cpp',
  'supply.cpp',
  'sustained.cpp',
  'traffic_meter.cpp',
  'windows.cpp',
  'workload.cpp',
)
