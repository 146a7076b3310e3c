sources += files(
  'diff_document.cpp',
  'disk_figures.cpp',
  'document.cpp',
  'document_parts.cpp',
  'findings.cpp',
  'gate.cpp',
  'json.cpp',
  'layout_diff.cpp',
  'layout_report.cpp',
  'records.cpp',
  'snapshot_file.cpp',
)
