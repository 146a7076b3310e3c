sources += files(
  'catalogue_view.cpp',
  'diff_document.cpp',
  'json_stream.cpp',
  'layout_document.cpp',
  'layout_json.cpp',
  'layout_parts.cpp',
  'phrases.cpp',
  'plan_view.cpp',
  'report_document.cpp',
  'report_json.cpp',
  'slowdown_table.cpp',
)
