cli_sources = files(
  'arguments.cpp',
  'main.cpp',
  'progress_bar.cpp',
  'report_command.cpp',
  'result_path.cpp',
  'run_command.cpp',
  'scenario_source.cpp',
  'scenarios_command.cpp',
  'terminal.cpp',
)

configure_file(input: 'version.hpp.in', output: 'version.hpp', configuration: {'version': meson.project_version()})

cli_dependencies = [
  dependency('CLI11', include_type: 'system'),
  declare_dependency(include_directories: include_directories('.')),
]
