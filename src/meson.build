# Each folder lists its sources, and the libraries that it alone uses. It is compiled as one unit.
parts = []
foreach folder : [
  'base',
  'os',
  'stats',
  'render',
  'scenario',
  'host',
  'layout',
  'layout/report',
  'io',
  'doctor',
  'result',
  'storage',
  'volume',
  'runner',
  'report',
  'experiments/common',
  'experiments/volumes',
  'experiments/files',
  'experiments/cpu_cache',
  'experiments/commands',
  'experiments/streams',
  'experiments',
  'inputs',
  'compare',
  'driver',
  'advise',
  'measure',
  'mend',
]
  sources = []
  libraries = [fmt, json, dependency('threads')]
  subdir(folder)
  parts += static_library(folder.underscorify(), sources, include_directories: headers, dependencies: libraries)
endforeach

core = declare_dependency(link_with: parts, include_directories: headers, dependencies: [fmt, json])

subdir('cli')
