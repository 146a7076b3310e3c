sources += files(
  'counter_readings.cpp',
  'forecast.cpp',
  'plan.cpp',
  'precision_tracker.cpp',
  'round_runner.cpp',
  'runner.cpp',
  'schedule.cpp',
  'usage_readings.cpp',
)
