#!/usr/bin/env bash
# Builds the R package's tarball, with the Rust dependencies inside: tools/r-package.sh FOLDER
set -euo pipefail
output=${1:?give the folder to put the tarball in}
root=$(cd "$(dirname "$0")/.." && pwd)
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

cp -RL "$root/bindings/r" "$work/samedist"
sh "$work/samedist/src/rust/stage.sh" "$work/crate"
(cd "$work/crate" && cargo vendor --quiet --respect-source-config >/dev/null)
tar -cJf "$work/samedist/src/rust/vendor.tar.xz" -C "$work/crate" vendor

mkdir -p "$output"
cd "$output"
R CMD build "$work/samedist"
