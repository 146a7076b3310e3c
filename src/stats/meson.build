sources += files(
  'latency.cpp',
  'noise.cpp',
  'ratio.cpp',
  'spread.cpp',
  'sturdy.cpp',
  'summary.cpp',
)

# Boost.Math is headers only.
libraries += dependency('boost', include_type: 'system')
