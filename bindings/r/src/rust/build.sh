#!/bin/sh
# Makes FOLDER/libsamedist.a: build.sh FOLDER
set -eu
here=$(cd "$(dirname "$0")" && pwd)
sh "$here/stage.sh" "$1"
cd "$1"
if [ -n "${SAMEDIST_ARCHIVE:-}" ]; then
  exec cp "$SAMEDIST_ARCHIVE" libsamedist.a
fi

PATH=$PATH:$HOME/.cargo/bin
if ! rustc --version; then
  echo "samedist needs Rust (cargo and rustc) to build; see the SystemRequirements." >&2
  exit 1
fi

# A release tarball holds its dependencies, and so needs no network. A clone lets cargo fetch them.
set --
if [ -f "$here/vendor.tar.xz" ]; then
  tar -xJf "$here/vendor.tar.xz"
  export CARGO_HOME="$PWD/home"
  set -- --offline --config 'source.crates-io.replace-with="packed"' \
    --config 'source.packed.directory="vendor"'
fi
target=${CARGO_TARGET_DIR:-target}
cargo rustc "$@" -j2 --release --lib --features capi,conv --crate-type staticlib --target-dir "$target"
cp "$target/release/libsamedist.a" .
