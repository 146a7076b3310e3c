sources += files(
  'activity.cpp',
  'bandwidth_limit.cpp',
  'device.cpp',
  'device_stack.cpp',
  'file_system_type.cpp',
  'host.cpp',
  'host_json.cpp',
  'mount.cpp',
)

libraries += dependency('mount', include_type: 'system')
