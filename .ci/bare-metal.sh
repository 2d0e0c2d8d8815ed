# shellcheck shell=bash
# Builds for processors with no operating system. Stages source this from the project's root.
source .ci/tools.sh

# bare_metal_cargo ARGUMENT...: runs cargo, compiling `core` and `alloc` from their source, so that
# no target has to be installed.
bare_metal_cargo() {
  local version
  version=$(rustc --version | cut -d' ' -f2)
  need_conda "rust-src-$version" --no-deps "rust-src=$version"
  RUSTC_BOOTSTRAP=1 __CARGO_TESTS_ONLY_SRC_ROOT=$TOOLS/rust-src-$version/lib/rustlib/src/rust/library \
    cargo "$@" --quiet --locked -Zbuild-std=core,alloc
}
