executable('bare-loop', 'bare_loop.cpp', dependencies: [fmt, dependency('liburing', include_type: 'system')], build_by_default: false)
