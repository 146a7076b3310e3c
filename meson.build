project(
  'fsshare',
  'cpp',
  version: '0.1.0',
  license: 'MIT',
  meson_version: '>= 0.61',
  default_options: [
    'cpp_std=c++20',
    'optimization=2',
    'debug=false',
    'warning_level=3',
    # Most of a source's compile time goes to the libraries' headers, which a unit reads only once.
    'unity=on',
    'unity_size=100',
  ],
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

fsshare = executable('fsshare', 'src/cli/main.cpp', dependencies: cli, install: true)

# Only this program links MPI. It uses the C interface, so the C++ one is left out.
mpi = dependency('', required: false)
if get_option('mpi').allowed()
  mpi = dependency('mpi', language: 'cpp', required: false, include_type: 'system')
  # An older Meson knows only Open MPI.
  if not mpi.found()
    mpi = dependency('mpich', required: false, include_type: 'system')
  endif
  get_option('mpi').require(mpi.found(), error_message: 'install Open MPI or MPICH, with its headers')
endif
mpi_programs = []
if mpi.found()
  sources = []
  subdir('src/cluster')
  cluster = static_library(
    'cluster',
    sources,
    dependencies: [core, mpi, dependency('threads')],
    cpp_args: ['-DOMPI_SKIP_MPICXX', '-DMPICH_SKIP_MPICXX'],
  )
  mpi_programs += executable(
    'fsshare-mpi',
    'src/cli/mpi_main.cpp',
    link_with: cluster,
    dependencies: cli,
    install: true,
    install_tag: 'mpi',
  )
endif

data = get_option('datadir')
install_subdir('scenarios', install_dir: data / 'fsshare', exclude_files: ['meson.build'])
install_subdir('docs', install_dir: data / 'doc/fsshare')
install_data('README.md', 'CHANGELOG.md', 'CONTRIBUTING.md', 'LICENSE', install_dir: data / 'doc/fsshare')

# The program describes itself, and must be able to run here for that.
if meson.can_run_host_binaries()
  foreach made : [
    ['fsshare.1', ['--manual'], get_option('mandir') / 'man1'],
    ['fsshare.bash', ['--completions', 'bash'], data / 'bash-completion/completions'],
    ['_fsshare', ['--completions', 'zsh'], data / 'zsh/site-functions'],
    ['fsshare.fish', ['--completions', 'fish'], data / 'fish/vendor_completions.d'],
  ]
    custom_target(output: made[0], command: [fsshare, made[1]], capture: true, install: true, install_dir: made[2])
  endforeach
endif

subdir('tools')
subdir('tests')
