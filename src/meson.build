# Each folder adds its sources, and the libraries that it alone uses.
sources = []
libraries = [fmt, json, dependency('threads')]

subdir('base')
subdir('os')
subdir('stats')
subdir('scenario')
subdir('host')
subdir('layout')
subdir('io')
subdir('doctor')
subdir('runner')
subdir('experiments/files')
subdir('experiments/cpu_cache')
subdir('analysis')
subdir('render')
subdir('views')

core = declare_dependency(
  link_with: static_library('core', sources, include_directories: headers, dependencies: libraries),
  include_directories: headers,
  dependencies: [fmt, json],
)

subdir('cli')
