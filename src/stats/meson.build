sources += files(
  'latency.cpp',
  'ratio.cpp',
  'summary.cpp',
)

# Boost.Math is headers only.
libraries += dependency('boost', include_type: 'system')
