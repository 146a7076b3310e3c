sources += files(
  'copy_experiment.cpp',
  'measure.cpp',
  'read_timer.cpp',
  'sample.cpp',
  'sample_copy.cpp',
  'sample_reading.cpp',
)
