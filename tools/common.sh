# shellcheck shell=bash
# What tools/run, tools/test and tools/lint share. All that it prints goes to standard error.

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
build=$root/${FSSHARE_BUILD:-build}
PATH=$PATH:/usr/sbin:/sbin

# Each need is PACKAGE:KIND:NAME, where the kind says how to tell that it is there.
# Of packages joined by |, the first that the system offers is taken.
# shellcheck disable=SC2034
build_needs=(
  g++:program:c++
  meson:program:meson
  ninja-build:program:ninja
  pkg-config:program:pkg-config
  libfmt-dev:library:fmt
  libtomlplusplus-dev:library:tomlplusplus
  libcli11-dev:library:CLI11
  nlohmann-json3-dev:library:nlohmann_json
  liburing-dev:library:liburing
  libmount-dev:library:mount
  libblkid-dev:library:blkid
  libmagic-dev:library:libmagic
  libpcre2-dev:library:libpcre2-8
  libext2fs-dev:library:ext2fs
  comerr-dev:library:com_err
  libboost-dev:header:boost/math/distributions/students_t.hpp
)

# shellcheck disable=SC2034
test_build_needs=('libcatch2-dev|catch2:library:catch2' libfuse3-dev:library:fuse3 ccache:program:ccache)

# shellcheck disable=SC2034
mpi_needs=(libopenmpi-dev:library:ompi openmpi-bin:program:mpirun)
# shellcheck disable=SC2034
cluster_needs=(moosefs-master:program:mfsmaster moosefs-chunkserver:program:mfschunkserver moosefs-client:program:mfsmount
  iproute2:program:ip)

# shellcheck disable=SC2034
clang_needs=(clang-19:program:clang++-19 libclang-rt-19-dev:file:/usr/lib/llvm-19/lib/clang/19/include/sanitizer)

# Meson uses ccache where it finds it. With relative paths, clones in different folders share the cache.
export CCACHE_BASEDIR=$root

# FFTW is under the GPL, so only a strict build, which is never shipped, links it.
fftw=disabled
if [[ ${FSSHARE_STRICT:-} == true ]]; then
  fftw=enabled
  build_needs+=(libfftw3-dev:library:fftw3)
fi

say() {
  echo "${0##*/}: $*" >&2
}

is_present() {
  case $1 in
    program) command -v "$2" ;;
    library) pkg-config --exists "$2" ;;
    file) test -e "$2" ;;
    header) printf '#if !__has_include(<%s>)\n#error\n#endif\n' "$2" | "${CXX:-c++}" -E -x c++ - ;;
  esac >/dev/null 2>&1
}

offered_package() {
  local package
  for package in ${1//|/ }; do
    if [[ $(apt-cache show "$package" 2>/dev/null) ]]; then break; fi
  done
  echo "$package"
}

# .ci/run starts two tools at once, and apt serves only one.
install_missing() {
  (flock 3 && install_now "$@" 3<&-) 3<"$root/tools/common.sh"
}

install_now() {
  local need package kind name missing=() packages=() as_root=()
  for need in "$@"; do
    IFS=: read -r package kind name <<<"$need"
    is_present "$kind" "$name" || missing+=("$package")
  done
  ((${#missing[@]})) || return 0

  if ! command -v apt-get >/dev/null; then
    say "install your system's packages for these, named here as in Debian: ${missing[*]%%|*}"
    exit 1
  fi
  if ((EUID != 0)); then
    if ! command -v sudo >/dev/null; then
      say "there is no sudo; as root, run: apt-get install ${missing[*]##*|}"
      exit 1
    fi
    as_root=(sudo)
  fi
  say "installing with ${as_root[*]:+sudo }apt-get: ${missing[*]##*|}"
  "${as_root[@]}" apt-get update -qq >&2 || say "the package lists could not be updated; trying the ones at hand"
  for package in "${missing[@]}"; do packages+=("$(offered_package "$package")"); done
  "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive \
    apt-get install -y -qq --no-install-recommends "${packages[@]}" >&2
}

# Configures the build directory with the given Meson options, unless it has them already.
configure() {
  local options=("-Dwerror=${FSSHARE_STRICT:-false}" "-Dfftw=${FSSHARE_FFTW:-$fftw}" "$@") stamp=$build/tools-options again=() log
  if [[ -f $stamp && -f $build/build.ninja && $(<"$stamp") == "${options[*]}" ]]; then return 0; fi
  if [[ -f $build/build.ninja ]]; then again=(--reconfigure); fi
  if ! log=$(meson setup "${again[@]}" "${options[@]}" "$build" "$root" 2>&1); then
    echo "$log" >&2
    exit 1
  fi
  echo "${options[*]}" >"$stamp"
}

compile() {
  if [[ $(ninja -C "$build" -n "$@") != *'no work to do'* ]]; then ninja -C "$build" "$@" >&2; fi
}
