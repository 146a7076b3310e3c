sources += files(
  'background.cpp',
  'best_counts.cpp',
  'count_curves.cpp',
  'count_findings.cpp',
  'figures.cpp',
  'ranking.cpp',
  'rates.cpp',
  'storage_checks.cpp',
  'storage_findings.cpp',
  'storage_rules.cpp',
  'timeline.cpp',
)
