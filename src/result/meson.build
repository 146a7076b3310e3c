sources += files(
  'append.cpp',
  'counts.cpp',
  'measurement.cpp',
  'result_file.cpp',
  'result_header.cpp',
  'result_records.cpp',
  'speed_states.cpp',
)
