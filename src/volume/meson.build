sources += files(
  'ageing.cpp',
  'free_space.cpp',
  'image.cpp',
  'image_volume.cpp',
  'loop_device.cpp',
  'options.cpp',
  'private_mount.cpp',
  'volume_plan.cpp',
)
