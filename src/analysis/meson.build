sources += files(
  'doubts.cpp',
  'findings.cpp',
  'foreign_io.cpp',
  'layout_diff.cpp',
  'layout_findings.cpp',
  'layout_report.cpp',
  'noise.cpp',
  'report.cpp',
  'residue_findings.cpp',
  'samples.cpp',
  'stored_report.cpp',
)
