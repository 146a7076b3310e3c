sources += files(
  'csv_writer.cpp',
  'html_writer.cpp',
  'json_stream.cpp',
  'markdown_writer.cpp',
  'markup.cpp',
  'records.cpp',
  'scale.cpp',
  'sections.cpp',
  'svg_disk.cpp',
  'svg_heat_map.cpp',
  'svg_plots.cpp',
  'text_writer.cpp',
)
