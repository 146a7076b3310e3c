sources += files(
  'cpu_list.cpp',
  'compared.cpp',
  'encoding.cpp',
  'error.cpp',
  'fields.cpp',
  'json.cpp',
  'json_reader.cpp',
  'random.cpp',
  'text.cpp',
  'units.cpp',
)

sources += configure_file(input: 'version.cpp.in', output: 'version.cpp', configuration: {'version': meson.project_version()})

libraries += dependency('boost', include_type: 'system')
