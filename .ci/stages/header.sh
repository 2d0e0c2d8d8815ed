# shellcheck shell=bash
# The committed header is the one that cbindgen makes from the source.
tool=(--manifest-path tools/header/Cargo.toml)
cargo fmt "${tool[@]}" --check
cargo clippy --quiet --locked "${tool[@]}" --target-dir target/header -- -D warnings

tools/header.sh target/header/samedist.h
diff -u include/samedist.h target/header/samedist.h || {
  echo "include/samedist.h is out of date: run tools/header.sh" >&2
  exit 1
}
