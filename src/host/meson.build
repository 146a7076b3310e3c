sources += files(
  'activity.cpp',
  'device.cpp',
  'host.cpp',
  'host_json.cpp',
  'mount.cpp',
)

libraries += dependency('mount', include_type: 'system')
