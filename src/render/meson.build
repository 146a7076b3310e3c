sources += files(
  'text_writer.cpp',
)
