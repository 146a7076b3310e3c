sources += files(
  'append.cpp',
  'result_file.cpp',
  'result_header.cpp',
  'result_records.cpp',
)
