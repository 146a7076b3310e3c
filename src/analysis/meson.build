sources += files(
  'doubts.cpp',
  'findings.cpp',
  'report.cpp',
  'samples.cpp',
)
