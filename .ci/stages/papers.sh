# shellcheck shell=bash
# Every experiment of docs/papers.md in its quick mode, with drawn stand-ins for the digits.
source .ci/tools.sh
need_python jax optax numpy
need_debian libxml2-utils

out=target/papers-quick
rm -rf "$out"
# The whole workspace, so that the features match the test stage's and its builds are reused.
cargo build --locked --workspace
papers() { target/debug/samedist-papers --quick --out "$out" "$@" >/dev/null; }

python examples/papers/stand_ins.py "$out/digits"
python examples/papers/autoencoder.py --steps 10 "$out/digits/images.npy" "$out/digits"
for experiment in bump refit ratios curves surfaces mean-shift; do
  papers "$experiment"
done
for experiment in digits suspects level; do
  papers "$experiment" "$out/digits"
done
papers location "$out/digits/images.npy" "$out/digits/labels.npy" 0 1
papers train 8

# Every figure of the manual is one that the experiments write, and no table holds a non-number.
for figure in docs/figures/papers/*.svg; do
  xmllint --noout "$out/$(basename "$figure")"
done
if grep -w -e NaN -e inf "$out"/*.md; then exit 1; fi
