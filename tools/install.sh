#!/usr/bin/env bash
# Builds and installs the C and C++ libraries, headers, pkg-config file and CMake package:
# tools/install.sh PREFIX [CMAKE_OPTION...]
set -euo pipefail
prefix=${1:?give the folder to install into, such as ~/.local}
shift
root=$(cd "$(dirname "$0")/.." && pwd)
target=${CARGO_TARGET_DIR:-$root/target}

cmake -S "$root" -B "$target/cmake" -DCMAKE_INSTALL_LIBDIR=lib -DSAMEDIST_TARGET_DIR="$target" "$@"
cmake --build "$target/cmake"
cmake --install "$target/cmake" --prefix "$prefix"
