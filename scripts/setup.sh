#!/usr/bin/env bash
# Usage: setup.sh [--tests] [--lint] [CMAKE_OPTION...]
#
# Installs the missing dependencies, and builds build/clbench.
#   --tests  also installs the dependencies of the tests, and builds the tests
#   --lint   also installs Clang 22, for lint.sh, sanitize.sh and fuzz.sh
# If the system's CMake or GCC is too old, a newer one is installed into build/tools.
source "$(dirname "$0")/common.sh"

# Installs those of the Debian packages in the arguments that are missing.
install_system_packages() {
  if ! command -v apt-get >/dev/null; then
    echo "This system has no apt-get. Install its equivalents of these Debian packages:" >&2
    printf '  %s\n' "$@" >&2
    return
  fi
  local package status missing=() as_root=(env DEBIAN_FRONTEND=noninteractive)
  for package in "$@"; do
    status=$(dpkg-query -W -f '${db:Status-Status}' "$package" 2>/dev/null || true)
    [[ $status == installed ]] || missing+=("$package")
  done
  ((${#missing[@]} > 0)) || return 0
  ((EUID == 0)) || as_root=(sudo "${as_root[@]}")
  "${as_root[@]}" apt-get update
  "${as_root[@]}" apt-get install -y --no-install-recommends "${missing[@]}"
}

# Installs the PyPI requirement $1 into the virtual environment $tools_directory.
install_python_package() {
  if [[ ! -x $tools_directory/bin/pip ]]; then
    install_system_packages python3-venv ca-certificates
    python3 -m venv "$tools_directory"
  fi
  "$tools_directory/bin/pip" install --quiet --only-binary :all: "$1"
  hash -r
}

is_cmake_supported() {
  local version
  version=$(cmake --version 2>/dev/null | sed -n 's/^cmake version //p') || return
  printf '%s\n' 4.4 "$version" | sort --version-sort --check=quiet
}

# Succeeds if the compiler $1 has the C++23 library of GCC 13 or later.
is_compiler_supported() {
  printf '#include <version>\nauto a = __cpp_lib_expected + __cpp_lib_ranges_enumerate;\n' |
    "$1" -std=c++23 -fsyntax-only -x c++ - 2>/dev/null
}

# Exports CXX as the first supported compiler on PATH, and installs one if there is none.
select_compiler() {
  for CXX in c++ g++ g++-{16..13}; do
    export CXX
    ! is_compiler_supported "$CXX" || return 0
  done
  if [[ ! -e /etc/debian_version ]]; then
    echo "clbench needs GCC 13 or later. Install it, and name it in the environment variable CXX." >&2
    exit 1
  fi
  echo "clbench needs GCC 13 or later. Installing conda-forge's GCC into $tools_directory." >&2
  install_python_package 'py-rattler>=0.30.2,<0.31'
  "$tools_directory/bin/python" scripts/install_gcc.py "$tools_directory"
  CXX=$tools_directory/bin/g++
}

packages=(g++ cmake ninja-build libcli11-dev ocl-icd-opencl-dev opencl-clhpp-headers
  nlohmann-json3-dev libfmt-dev libspdlog-dev libboost-dev librandom123-dev libxxhash-dev
  libpng-dev libzip-dev libeigen3-dev pocl-opencl-icd)
preset=release
cmake_options=()
for argument in "$@"; do
  case $argument in
    --tests)
      packages+=(libgtest-dev libgmock-dev python3-pytest python3-pytest-xdist python3-numpy
        python3-jsonschema python3-pyopencl clfft-client oclgrind git procps)
      preset=tests
      ;;
    --lint)
      packages+=(clang-22 clang-format-22 clang-tidy-22 libclang-rt-22-dev libomp-22-dev llvm-22
        libgtest-dev libgmock-dev python3-pytest libhwy-dev shellcheck python3-venv git)
      ;;
    -DCMAKE_CXX_COMPILER=*)
      CXX=${argument#*=}
      cmake_options+=("$argument")
      ;;
    *) cmake_options+=("$argument") ;;
  esac
done

install_system_packages "${packages[@]}"
is_cmake_supported || install_python_package 'cmake>=4.4,<5'

# CMake keeps the compiler of an existing build directory, so an unsupported one needs --fresh.
cached_compiler=$(sed -n 's/^CMAKE_CXX_COMPILER:[A-Z]*=//p' build/CMakeCache.txt 2>/dev/null || true)
if ! is_compiler_supported "$cached_compiler"; then
  [[ -n ${CXX-} ]] || select_compiler
  cmake_options+=(--fresh)
fi

cmake --preset "$preset" "${cmake_options[@]}"
cmake --build --preset "$preset" --parallel "$job_count"
