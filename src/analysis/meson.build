sources += files(
  'doubts.cpp',
  'findings.cpp',
  'layout_diff.cpp',
  'layout_findings.cpp',
  'layout_report.cpp',
  'report.cpp',
  'residue_findings.cpp',
  'samples.cpp',
)
