sources += files(
  'activity.cpp',
  'bandwidth_limit.cpp',
  'bind_mounts.cpp',
  'device.cpp',
  'device_stack.cpp',
  'disk_cache.cpp',
  'file_system_type.cpp',
  'host.cpp',
  'host_json.cpp',
  'mount.cpp',
  'rotation.cpp',
  'speed_change.cpp',
)

libraries += dependency('mount', include_type: 'system')
