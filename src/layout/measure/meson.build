sources += files(
  'copy_experiment.cpp',
  'measure.cpp',
  'sample.cpp',
  'sample_copy.cpp',
)
