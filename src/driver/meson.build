sources += files(
  'execution.cpp',
  'executions.cpp',
  'place_run.cpp',
  'plan_preview.cpp',
  'planned_run.cpp',
  'result_location.cpp',
  'run.cpp',
  'worker.cpp',
)
