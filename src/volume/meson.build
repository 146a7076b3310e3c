sources += files(
  'ageing.cpp',
  'flush_relay.cpp',
  'free_space.cpp',
  'image.cpp',
  'image_volume.cpp',
  'loop_device.cpp',
  'options.cpp',
  'private_mount.cpp',
  'volume_plan.cpp',
)
