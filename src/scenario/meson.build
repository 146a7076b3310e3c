sources += files(
  'assignment.cpp',
  'identity.cpp',
  'key.cpp',
  'load.cpp',
  'node.cpp',
  'outline.cpp',
  'overrides.cpp',
  'scenario_json.cpp',
  'sweep.cpp',
  'table_reader.cpp',
  'titles.cpp',
)

sources += configure_file(
  input: 'shipped.cpp.in',
  output: 'shipped.cpp',
  configuration: {'entries': '\n'.join(shipped_entries), 'published': '\n'.join(published_entries)},
)

libraries += dependency('tomlplusplus', include_type: 'system')
