fuzz_targets = files('targets.cpp')

if get_option('fuzz')
  executable('fuzzer', 'main.cpp', fuzz_targets, dependencies: core, link_args: '-fsanitize=fuzzer')
else
  # So that the linter knows how to compile it.
  static_library('fuzzer', 'main.cpp', build_by_default: false)
endif
