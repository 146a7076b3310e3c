sources += files(
  'csv_writer.cpp',
  'html_writer.cpp',
  'markdown_writer.cpp',
  'markup.cpp',
  'scale.cpp',
  'svg_disk.cpp',
  'svg_heat_map.cpp',
  'svg_plots.cpp',
  'text_writer.cpp',
)
