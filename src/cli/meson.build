cli_sources = files(
  'advise_command.cpp',
  'arguments.cpp',
  'compare_command.cpp',
  'completions.cpp',
  'doctor_command.cpp',
  'export_command.cpp',
  'how_many_command.cpp',
  'layout_command.cpp',
  'layout_output.cpp',
  'manual_page.cpp',
  'mend_command.cpp',
  'output.cpp',
  'pages_command.cpp',
  'progress_bar.cpp',
  'report_command.cpp',
  'run_and_report.cpp',
  'run_command.cpp',
  'scenarios_command.cpp',
  'subcommand.cpp',
  'terminal.cpp',
  'together_command.cpp',
  'watch_command.cpp',
)

cli11 = dependency('CLI11', include_type: 'system')
cli = declare_dependency(
  link_with: static_library('cli', cli_sources, dependencies: [core, cli11]),
  dependencies: [core, cli11],
)
