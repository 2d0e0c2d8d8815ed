# shellcheck shell=bash
# The level on chains, cycles, groups, copies and rounded rows, and on few rows of awkward models and
# tables, with more draws than the tests can take.
cargo build --quiet --locked --release --example real_rows --example power --example tolerance --example designs
examples=${CARGO_TARGET_DIR:-target}/release/examples

# The defaults keep one core busy for as long as all the rest keep the other.
{
  "$examples/real_rows" --methods auto --draws 400 &&
    "$examples/real_rows" --methods fit-auto,independence-auto --draws 500 &&
    "$examples/designs" --designs five_groups,unequal_chains,given_number,importance_of_few,related_by_labels --draws 300
} &
defaults=$!
{
  "$examples/real_rows" --methods ume,me,fssd,lks,fsic,hsic --draws 500 || failed=1
  "$examples/power" --question fit --problems nulls --rows 20 --columns 10 --draws 500 || failed=1
  "$examples/power" --question independence --problems nulls --rows 8,50 --columns 3 --draws 500 || failed=1
  "$examples/tolerance" || failed=1
} >target/other-levels.md
wait $defaults || failed=1
cat target/other-levels.md
[ -z "${failed:-}" ]
