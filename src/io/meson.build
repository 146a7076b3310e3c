sources += files(
  'call_order.cpp',
  'company.cpp',
  'engine_threads.cpp',
  'ring.cpp',
  'stream.cpp',
  'sync_engine.cpp',
  'test_data.cpp',
  'transfer.cpp',
  'uring_engine.cpp',
)

libraries += dependency('liburing', include_type: 'system')
