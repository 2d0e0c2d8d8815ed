#!/usr/bin/env bash
# The benchmark, with what it needs installed: benches/run.sh [--help]
set -euo pipefail
cd "$(dirname "$0")/.."
source .ci/tools.sh

need_python numpy scipy
if [[ " $* " == *" --packaged "* ]]; then
  need_python scikit-learn jax
  need_debian r-base-core r-cran-energy r-cran-kernlab
fi
cargo bench --locked --bench speed -- "$@"
