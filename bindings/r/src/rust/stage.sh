#!/bin/sh
# Sets out the library alone, without the rest of its workspace: stage.sh FOLDER
# Cargo then trims the copy of the lock file, and keeps the versions in it.
set -eu
here=$(cd "$(dirname "$0")" && pwd)
rm -rf "$1"
mkdir -p "$1"
awk '/^\[/ { skip = /^\[\[|dev-dependencies/ } !skip && !/^members/' "$here/Cargo.toml" >"$1/Cargo.toml"
cp "$here/Cargo.lock" "$1"
ln -s "$here/src" "$1/src"
