executable('bare-loop', 'bare_loop.cpp', dependencies: [fmt, dependency('liburing', include_type: 'system')], build_by_default: false)

fuse = dependency('fuse3', required: get_option('tests'), include_type: 'system')
if fuse.found()
  model_disk = executable('model-disk', 'model_disk.cpp', dependencies: [fmt, fuse])
endif
