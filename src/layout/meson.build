sources += files(
  'defragmenter.cpp',
  'diff.cpp',
  'disk_map.cpp',
  'disk_order.cpp',
  'extent.cpp',
  'fiemap.cpp',
  'file_set_layout.cpp',
  'image/file_system.cpp',
  'image/inode_extents.cpp',
  'image/inode_table.cpp',
  'image/locate.cpp',
  'image/mounted.cpp',
  'image/scan_image.cpp',
  'layout.cpp',
  'measures.cpp',
  'read_order.cpp',
  'scan_paths.cpp',
  'selection.cpp',
  'snapshot.cpp',
  'tree_order.cpp',
  'tree_walk.cpp',
)

libraries += [
  dependency('ext2fs', include_type: 'system'),
  dependency('com_err', include_type: 'system'),
  dependency('blkid', include_type: 'system'),
]
