sources += files(
  'kinds.cpp',
)
