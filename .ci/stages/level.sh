# shellcheck shell=bash
# The level on chains, cycles, groups, copies and rounded rows, with more draws than the tests can take.
cargo build --quiet --locked --release --example real_rows
real_rows=${CARGO_TARGET_DIR:-target}/release/examples/real_rows

"$real_rows" --methods auto --draws 1000 &
default=$!
"$real_rows" --methods ume,me,fssd,lks,fsic,hsic --draws 500 >target/other-levels.md || failed=1
wait $default
cat target/other-levels.md
[ -z "${failed:-}" ]
