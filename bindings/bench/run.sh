#!/usr/bin/env bash
# What a binding adds to the core's time, with its package installed: bindings/bench/run.sh r|julia
set -euo pipefail
cd "$(dirname "$0")/../.."
prefix=$PWD/target/prefix
tools/install.sh "$prefix" >/dev/null
cc -O2 -shared -fPIC bindings/bench/core.c -I"$prefix/include" "$prefix/lib/libsamedist.a" -o "$prefix/core.so"
case ${1:-} in
  r) Rscript bindings/bench/speed.R "$prefix/core.so" ;;
  julia) julia bindings/bench/speed.jl "$prefix/core.so" ;;
  *) echo "Give r or julia." >&2 && exit 2 ;;
esac
