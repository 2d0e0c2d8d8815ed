# shellcheck shell=bash
# Format and lint: Rust, shell and Python. The R and Julia stages check their own languages.
source .ci/tools.sh

cargo fmt --all --check
cargo clippy --locked --workspace --all-targets --features capi,conv -- -D warnings
RUSTDOCFLAGS="-D warnings" cargo doc --locked --no-deps --features conv

# The fuzzers start from the workspace's versions. Checking them needs no build of libFuzzer.
cp Cargo.lock fuzz
cargo fmt --manifest-path fuzz/Cargo.toml --check
CUSTOM_LIBFUZZER_PATH=unused/libfuzzer.a \
  cargo clippy --manifest-path fuzz/Cargo.toml --target-dir target -- -D warnings

need_debian shellcheck
git ls-files -z '*.sh' .ci/run | xargs -0 shellcheck -x

need_python ruff mypy numpy
ruff check .
ruff format --check .
git ls-files -z '*.py' | xargs -0 -r -n 1 mypy --ignore-missing-imports --follow-imports=skip --disallow-untyped-defs --cache-dir=target/mypy
