subdir('fuzz')

catch2 = dependency('catch2', required: get_option('tests'), include_type: 'system')
if not catch2.found()
  subdir_done()
endif

# The unit tests, and those end-to-end tests that reach the code which parses, maps or shares memory.
sanitized = [
  'base_test.cpp',
  'budget_test.cpp',
  'call_order_test.cpp',
  'compare_test.cpp',
  'count_search_test.cpp',
  'cpu_tasks_test.cpp',
  'device_stack_test.cpp',
  'engine_test.cpp',
  'figures_test.cpp',
  'formats_test.cpp',
  'how_many_test.cpp',
  'image_test.cpp',
  'key_order_test.cpp',
  'layout_measures_test.cpp',
  'layout_mounted_test.cpp',
  'layout_test.cpp',
  'measure_test.cpp',
  'mend_test.cpp',
  'own_figures_test.cpp',
  'programs_test.cpp',
  'report_test.cpp',
  'result_file_test.cpp',
  'run_test.cpp',
  'scenario_test.cpp',
  'scheduler_test.cpp',
  'stats_test.cpp',
  'stored_files_test.cpp',
  'test_data_test.cpp',
  'tree_test.cpp',
]
others = [
  'advice_test.cpp',
  'answer_test.cpp',
  'architecture_test.cpp',
  'cache_proof_test.cpp',
  'catalogue_test.cpp',
  'client_report_test.cpp',
  'company_test.cpp',
  'coverage_test.cpp',
  'cpu_cache_test.cpp',
  'declarations_test.cpp',
  'descriptors_test.cpp',
  'direct_io_test.cpp',
  'disk_cache_test.cpp',
  'doctor_test.cpp',
  'executions_test.cpp',
  'faults_test.cpp',
  'file_systems_test.cpp',
  'fio_export_test.cpp',
  'floods_test.cpp',
  'gate_test.cpp',
  'image_mounted_test.cpp',
  'image_wrapping_test.cpp',
  'kernel_features_test.cpp',
  'limits_test.cpp',
  'manual_test.cpp',
  'mend_copy_test.cpp',
  'mend_faults_test.cpp',
  'methods_test.cpp',
  'noise_test.cpp',
  'own_command_test.cpp',
  'question_test.cpp',
  'safety_test.cpp',
  'space_unit_test.cpp',
  'speed_change_test.cpp',
  'sturdy_test.cpp',
  'together_test.cpp',
  'tree_remedy_test.cpp',
  'volume_test.cpp',
]

test_sources = files('support/disk.cpp', 'support/sandbox.cpp', 'support/traces.cpp')
sanitizer = get_option('b_sanitize')
foreach name : sanitized + others
  if sanitizer == 'thread' ? import('fs').read(name).contains('[threads]') : sanitizer == 'none' or name in sanitized
    test_sources += files(name)
  endif
endforeach

if mpi.found()
  test_sources += files('cluster_test.cpp')
endif

if not fuse.found()
  subdir_done()
endif
fitful = executable('fitful', 'programs/fitful_fs.cpp', dependencies: fuse)

# With the repository's path in __FILE__, ccache could not share a unit between clones.
test_args = ['-fmacro-prefix-map=@0@/='.format(meson.project_source_root())]

# Apart, as Catch2 2 must be configured before its first inclusion.
test_main = static_library(
  'main',
  'support/main.cpp',
  dependencies: [core, catch2],
  cpp_args: test_args,
  override_options: ['optimization=0'],
)

# Each clone compiles these anew. Other sources get their paths from support/paths.hpp.
test_paths = static_library(
  'paths',
  'support/paths.cpp',
  dependencies: [core, catch2],
  cpp_args: test_args + [
    '-DFSSHARE_PROGRAM="@0@"'.format(fsshare.full_path()),
    '-DFITFUL_PROGRAM="@0@"'.format(fitful.full_path()),
    '-DMODEL_DISK_PROGRAM="@0@"'.format(model_disk.full_path()),
    '-DFSSHARE_SOURCE="@0@"'.format(meson.project_source_root()),
  ],
  override_options: ['optimization=0'],
)

tests = executable(
  'fsshare-tests',
  test_sources,
  fuzz_targets,
  dependencies: [core, catch2],
  link_whole: [test_main, test_paths],
  cpp_args: test_args,
  override_options: ['optimization=0', 'unity_size=20'],
)

test('all', tests, depends: [fsshare, mpi_programs, fitful, model_disk], timeout: 1800)
