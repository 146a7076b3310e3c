cli_sources = files(
  'advise_command.cpp',
  'arguments.cpp',
  'bench.cpp',
  'claims.cpp',
  'compare_command.cpp',
  'completions.cpp',
  'doctor_command.cpp',
  'execution.cpp',
  'export_command.cpp',
  'kinds.cpp',
  'layout_command.cpp',
  'layout_output.cpp',
  'main.cpp',
  'manual_page.cpp',
  'measure.cpp',
  'output.cpp',
  'pages_command.cpp',
  'progress_bar.cpp',
  'report_command.cpp',
  'result_path.cpp',
  'run_command.cpp',
  'scenario_source.cpp',
  'scenarios_command.cpp',
  'stored.cpp',
  'terminal.cpp',
  'watch_command.cpp',
  'worker_command.cpp',
)

configure_file(input: 'version.hpp.in', output: 'version.hpp', configuration: {'version': meson.project_version()})

cli_dependencies = [
  dependency('CLI11', include_type: 'system'),
  declare_dependency(include_directories: include_directories('.')),
]
