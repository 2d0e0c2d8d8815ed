# shellcheck shell=bash
# The whole library with 32-bit addresses: the shared vectors, and counts that could overflow.
source .ci/c-library.sh
source .ci/bare-metal.sh
need_debian gcc-i686-linux-gnu libc6-dev-i386-cross

target=i686-unknown-linux-gnu
RUSTFLAGS="-Zunstable-options -Cpanic=immediate-abort -Coverflow-checks" CARGO_PROFILE_FIRMWARE_OPT_LEVEL=1 \
  RUSTC_BOOTSTRAP=1 with_rust_source cargo rustc --quiet --locked --lib --profile firmware --crate-type staticlib \
  --target $target --no-default-features --features c-runtime,alloc,conv -Zbuild-std=core,alloc
tools/seal.sh "$CARGO_TARGET_DIR/$target/firmware/libsamedist.a" "$OUTSIDE/libsamedist.a" i686-linux-gnu-gcc
exports_only_samedist "$OUTSIDE/libsamedist.a"
for program in vectors.c 32-bit/many_rows.c; do
  i686-linux-gnu-gcc -std=c11 -O1 -Wall -Wextra -Wpedantic -Wconversion -Werror -static -Iinclude \
    ffi-tests/{$program,32-bit/hooks.c} "$OUTSIDE/libsamedist.a" -lm -o "$OUTSIDE/test"
  SAMEDIST_VECTORS=tests/vectors/vectors.txt "$OUTSIDE/test"
done
