sources += files(
  'forecast.cpp',
  'plan.cpp',
  'result_file.cpp',
  'result_header.cpp',
  'result_records.cpp',
  'runner.cpp',
  'schedule.cpp',
)
