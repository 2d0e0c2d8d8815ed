#!/usr/bin/env bash
# Lists the crates in the R package, with their authors and licences: tools/r-authors.sh [FILE]
set -euo pipefail
export LC_ALL=C
root=$(cd "$(dirname "$0")/.." && pwd)
output=${1:-$root/bindings/r/inst/AUTHORS}
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

# The first notice in each of a crate's licence files.
notices() {
  find "$1" -maxdepth 1 -type f \( -name 'LICEN*' -o -name 'COPY*' \) -exec \
    grep -hEm1 '^ *Copyright (\(c\) |© )?[0-9]' {} \; | sed 's/^ */  /; s/[[:space:]]*$//' | sort -u
}

# The staged library has just the dependencies that tools/r-package.sh packs.
sh "$root/bindings/r/src/rust/stage.sh" "$work/crate"
cargo metadata --quiet --format-version 1 --all-features --manifest-path "$work/crate/Cargo.toml" >"$work/crates.json"

{
  echo "The package is built with these Rust crates. Its tarball holds their sources, each with"
  echo "its full licence and copyright notices, in src/rust/vendor.tar.xz."
  jq -r '.packages | map(select(.source)) | sort_by(.name, .version)[]
    | [.name + " " + .version, .manifest_path, .license, .repository // "", (.authors | map(sub(" *<.*"; "")) | join(", "))]
    | join("|")' "$work/crates.json" |
    while IFS='|' read -r crate manifest licence repository authors; do
      printf '\n%s\n  Licence: %s\n' "$crate" "$licence"
      [ -z "$authors" ] || echo "  Authors: $authors"
      notices "$(dirname "$manifest")"
      [ -z "$repository" ] || echo "  $repository"
    done
} >"$output"
