#!/usr/bin/env bash
# Regenerates the C header from src/ffi: tools/header.sh [FILE]
set -euo pipefail
cd "$(dirname "$0")/.."
cargo run --quiet --locked --manifest-path tools/header/Cargo.toml --target-dir target/header \
  -- "${1:-include/samedist.h}"
