cli_sources = files(
  'advise_command.cpp',
  'arguments.cpp',
  'compare_command.cpp',
  'completions.cpp',
  'doctor_command.cpp',
  'export_command.cpp',
  'layout_command.cpp',
  'layout_output.cpp',
  'main.cpp',
  'manual_page.cpp',
  'output.cpp',
  'pages_command.cpp',
  'progress_bar.cpp',
  'report_command.cpp',
  'run_command.cpp',
  'scenarios_command.cpp',
  'subcommand.cpp',
  'terminal.cpp',
  'watch_command.cpp',
)

cli_dependencies = dependency('CLI11', include_type: 'system')
