sources += files(
  'bench.cpp',
  'budget.cpp',
  'counter_readings.cpp',
  'fitting.cpp',
  'passengers.cpp',
  'pilot.cpp',
  'plan.cpp',
  'scheduler.cpp',
  'speed_watch.cpp',
  'standing.cpp',
  'stock.cpp',
  'usage_readings.cpp',
)
