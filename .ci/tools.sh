# shellcheck shell=bash
# Installs what a stage needs, if it is missing. Stages source this from the project's root.

TOOLS=${SAMEDIST_TOOLS:-${XDG_CACHE_HOME:-$HOME/.cache}/samedist}
mkdir -p "$TOOLS"

# Two stages may run at once, and an installer refuses to run beside itself.
in_turn() { flock "$TOOLS/installing" "$@"; }

# need_debian PACKAGE...
need_debian() {
  local missing=() package sudo=()
  for package in "$@"; do
    dpkg-query -W -f '${Status}' "$package" 2>/dev/null | grep -q 'ok installed' || missing+=("$package")
  done
  [ ${#missing[@]} -gt 0 ] || return 0
  [ "$(id -u)" -eq 0 ] || sudo=(sudo)
  in_turn "${sudo[@]}" apt-get update -qq
  in_turn "${sudo[@]}" env DEBIAN_FRONTEND=noninteractive \
    apt-get install -y -qq --no-install-recommends "${missing[@]}" >/dev/null
}

# need_conda NAME ARGUMENT...: creates $TOOLS/NAME from conda-forge.
need_conda() {
  local prefix=$TOOLS/$1
  shift
  compgen -G "$prefix/conda-meta/*.json" >/dev/null || in_turn micromamba create -y -q -p "$prefix" -c conda-forge "$@"
}

# need_python PACKAGE...: installs into $TOOLS/venv, and puts that first on the PATH.
need_python() {
  [ -x "$TOOLS/venv/bin/pip" ] || python3 -m venv "$TOOLS/venv"
  in_turn "$TOOLS/venv/bin/pip" install -q "$@"
  PATH=$TOOLS/venv/bin:$PATH
}

# The oldest Rust that the project supports, with the targets that CI tests, in $OLDEST_RUST.
need_oldest_rust() {
  local version
  version=$(sed -n 's/^rust-version = "\(.*\)"/\1.0/p' Cargo.toml)
  need_conda "rust-$version" --no-deps "rust=$version" \
    rust-std-{x86_64-unknown-linux-gnu,aarch64-unknown-linux-gnu,wasm32-unknown-unknown}="$version"
  export OLDEST_RUST=$TOOLS/rust-$version
}
