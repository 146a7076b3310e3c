sources += files(
  'append.cpp',
  'counter_readings.cpp',
  'demand.cpp',
  'forecast.cpp',
  'plan.cpp',
  'result_file.cpp',
  'result_header.cpp',
  'result_records.cpp',
  'runner.cpp',
  'schedule.cpp',
  'stage.cpp',
  'usage_readings.cpp',
)
