sources += files(
  'client.cpp',
  'client_files.cpp',
  'clients_experiment.cpp',
  'launcher.cpp',
  'merge.cpp',
  'pacer.cpp',
  'run_folder.cpp',
  'session.cpp',
  'watchdog.cpp',
  'world.cpp',
)
