sources += files(
  'catalogue_view.cpp',
  'phrases.cpp',
  'plan_view.cpp',
  'report_document.cpp',
  'report_json.cpp',
  'slowdown_table.cpp',
)
