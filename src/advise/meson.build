sources += files(
  'advice.cpp',
  'adviser.cpp',
  'block_sweep.cpp',
  'data.cpp',
  'document.cpp',
  'remedies.cpp',
  'speed_memory.cpp',
)
