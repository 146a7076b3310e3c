project(
  'fsshare',
  'cpp',
  version: '0.1.0',
  meson_version: '>= 0.61',
  default_options: ['cpp_std=c++20', 'optimization=2', 'debug=false', 'warning_level=3'],
)

compiler = meson.get_compiler('cpp')
add_project_arguments(
  compiler.get_supported_arguments(
    '-Wcast-qual',
    '-Wconversion',
    '-Wdouble-promotion',
    '-Wimplicit-fallthrough',
    '-Wnon-virtual-dtor',
    '-Wold-style-cast',
    '-Woverloaded-virtual',
    '-Wshadow',
    '-Wsign-conversion',
    # GCC 12 sees overlapping copies in std::string that are not there.
    '-Wno-restrict',
  ),
  language: 'cpp',
)

fmt = dependency('fmt', include_type: 'system')
json = dependency('nlohmann_json', include_type: 'system')
headers = include_directories('include')

subdir('scenarios')
subdir('src')

fsshare = executable('fsshare', cli_sources, dependencies: [core, cli_dependencies])

subdir('tools')
subdir('tests')
