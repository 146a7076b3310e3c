sources += files(
  'call_order.cpp',
  'sync_engine.cpp',
  'test_data.cpp',
)
