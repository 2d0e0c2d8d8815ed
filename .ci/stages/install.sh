# shellcheck shell=bash
# Both crates package, and the command does its main job when installed from those packages alone.
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

# The install below is the build that --no-verify leaves out.
cargo package --locked --no-verify --allow-dirty -p samedist -p samedist-cli --target-dir "$work"
cd "$work" || exit
for crate in package/*.crate; do
  tar -xzmf "$crate"
done
library=$(echo "$work"/samedist-[0-9]*)
for folder in "$library" samedist-cli-*; do
  ls "$folder"/{README.md,LICENSE-MIT,LICENSE-APACHE} >/dev/null
done

# The packaged library stands in for the published one; every other version stays locked.
sed -i '/^name = "samedist"$/,/^dependencies/{/^source\|^checksum/d}' samedist-cli-*/Cargo.lock
# Optimising would only make the stage slower.
CARGO_PROFILE_DEV_DEBUG=false cargo install --locked --debug --path samedist-cli-* --root . \
  --config "patch.crates-io.samedist.path='$library'"

bin/samedist demo
bin/samedist demo --csv >penguins.csv
status=0
bin/samedist test penguins.csv --by species --groups Adelie,Chinstrap --check --plot plot.svg >report || status=$?
[ "$status" -eq 1 ]
grep -q 'the samples differ' report
grep -q bill_length_mm plot.svg
