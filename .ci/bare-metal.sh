# shellcheck shell=bash
# Builds for processors with no operating system. Stages source this from the project's root.
source .ci/tools.sh

RUST_VERSION=$(rustc --version | cut -d' ' -f2)
RUST_SOURCE=$TOOLS/rust-src-$RUST_VERSION/lib/rustlib/src/rust/library
need_conda "rust-src-$RUST_VERSION" --no-deps "rust-src=$RUST_VERSION"

# A sysroot with the targets of need_rust_targets. With RUSTC=$CROSS_RUSTC, cargo finds them installed.
SYSROOT=$TOOLS/sysroot-$RUST_VERSION
CROSS_RUSTC=$SYSROOT/rustc

# need_rust_targets TARGET...: stands in for `rustup target add`, whose server CI cannot reach.
# A target that is not installed is compiled as Rust's own release is: `alloc` and what it needs, in
# the library's `dist` profile. Only the few helpers that the release takes from LLVM's C source differ.
need_rust_targets() {
  local installed target missing=() built=$SYSROOT/built
  installed=$(rustc --print sysroot)/lib/rustlib
  mkdir -p "$SYSROOT/lib/rustlib"
  printf '#!/bin/sh\nexec rustc --sysroot "%s" "$@"\n' "$SYSROOT" | install /dev/stdin "$CROSS_RUSTC"
  for target in "$(rustc --print host-tuple)" "$@"; do
    if [ -d "$installed/$target" ]; then
      rm -rf "$SYSROOT/lib/rustlib/$target"
      ln -s "$installed/$target" "$SYSROOT/lib/rustlib"
    elif [ ! -d "$SYSROOT/lib/rustlib/$target" ]; then
      missing+=("$target")
    fi
  done
  [ ${#missing[@]} -gt 0 ] || return 0

  RUSTC_BOOTSTRAP=1 RUSTFLAGS=-Zforce-unstable-if-unmarked \
    cargo build --quiet --locked --manifest-path "$RUST_SOURCE/alloc/Cargo.toml" --profile dist \
    --features compiler-builtins-mem --target-dir "$built" "${missing[@]/#/--target=}"
  for target in "${missing[@]}"; do
    mkdir -p "$built/ready/$target/lib"
    cp "$built/$target"/dist/deps/*.{rlib,rmeta} "$built/ready/$target/lib"
    mv "$built/ready/$target" "$SYSROOT/lib/rustlib"
  done
  rm -r "$built"
}

# with_rust_source COMMAND...: lets a cargo with -Zbuild-std find the source of `core` and `alloc`.
with_rust_source() { __CARGO_TESTS_ONLY_SRC_ROOT=$RUST_SOURCE "$@"; }
