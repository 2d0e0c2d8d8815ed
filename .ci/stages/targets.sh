# shellcheck shell=bash
# Other processors, and the oldest Rust that the project supports.
source .ci/bare-metal.sh
need_debian qemu-user gcc-aarch64-linux-gnu libc6-dev-arm64-cross
need_oldest_rust

# These are only built, so optimising them would show nothing more.
export CARGO_PROFILE_FIRMWARE_OPT_LEVEL=0 CARGO_PROFILE_FIRMWARE_LTO=off
everything=(--lib --profile firmware --no-default-features)
bare_metal=(thumbv6m-none-eabi riscv32imac-unknown-none-elf)
need_rust_targets "${bare_metal[@]}"
RUSTC=$CROSS_RUSTC cargo build --quiet --locked "${everything[@]}" --features c-runtime,alloc,conv \
  "${bare_metal[@]/#/--target=}"

export PATH=$OLDEST_RUST/bin:$PATH CARGO_TARGET_DIR=${CARGO_TARGET_DIR:-target}/oldest
rustc --version
cargo check --quiet --locked --workspace --features capi,conv
cargo build --quiet --locked "${everything[@]}" --features std,capi,conv --target wasm32-unknown-unknown

SAMEDIST_EXPECT_INSTRUCTIONS=NEON \
  CARGO_TARGET_AARCH64_UNKNOWN_LINUX_GNU_LINKER=aarch64-linux-gnu-gcc \
  CARGO_TARGET_AARCH64_UNKNOWN_LINUX_GNU_RUNNER="qemu-aarch64 -L /usr/aarch64-linux-gnu" \
  CARGO_PROFILE_DEV_OPT_LEVEL=1 \
  cargo test --quiet --locked --lib --features conv --target aarch64-unknown-linux-gnu
