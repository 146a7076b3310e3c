sources += files(
  'answer.cpp',
  'comparison.cpp',
  'document.cpp',
  'findings.cpp',
  'gate.cpp',
  'json.cpp',
  'matching.cpp',
  'records.cpp',
)
