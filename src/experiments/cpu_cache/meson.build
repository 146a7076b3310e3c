sources += files(
  'caches.cpp',
  'chains.cpp',
  'experiment.cpp',
  'fft.cpp',
  'keys.cpp',
  'kind.cpp',
  'lzw.cpp',
  'memory.cpp',
  'page_model.cpp',
  'page_output.cpp',
  'page_survey.cpp',
  'task.cpp',
  'timer.cpp',
  'trash.cpp',
  'trial.cpp',
  'trial_warnings.cpp',
)

fftw = dependency('fftw3', required: get_option('fftw'), include_type: 'system')
libraries += declare_dependency(dependencies: fftw, compile_args: fftw.found() ? ['-DFSSHARE_FFTW'] : [])
