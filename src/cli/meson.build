cli_sources = files(
  'arguments.cpp',
  'compare_command.cpp',
  'export_command.cpp',
  'layout_command.cpp',
  'layout_output.cpp',
  'main.cpp',
  'progress_bar.cpp',
  'report_command.cpp',
  'result_path.cpp',
  'run_command.cpp',
  'scenario_source.cpp',
  'scenarios_command.cpp',
  'terminal.cpp',
  'watch_command.cpp',
)

configure_file(input: 'version.hpp.in', output: 'version.hpp', configuration: {'version': meson.project_version()})

cli_dependencies = [
  dependency('CLI11', include_type: 'system'),
  declare_dependency(include_directories: include_directories('.')),
]
