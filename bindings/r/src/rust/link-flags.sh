#!/bin/sh
# Drops the unused part of Rust's standard library and its debug data, and keeps its symbols private.
case $(uname) in
  Darwin) echo -Wl,-dead_strip,-S ;;
  *) echo -Wl,--gc-sections,--strip-debug,--exclude-libs,ALL ;;
esac
