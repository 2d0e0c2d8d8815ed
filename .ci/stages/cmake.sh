# shellcheck shell=bash
# New projects outside the checkout take the library in each supported way, and test real data.
source .ci/c-library.sh
need_c_library

# A copy, to show that nothing installed depends on where it was put.
cp -a "$PREFIX" "$OUTSIDE/moved"
cp ffi-tests/consumer/* examples/two_sample.c examples/independence.cpp "$OUTSIDE"

rejects() {
  "$1/two_sample" | grep 'the samples differ'
  "$1/independence" | grep 'the variables are dependent'
}

# with_cmake NAME OPTION...
with_cmake() {
  cmake -S "$OUTSIDE" -B "$OUTSIDE/$1" "${@:2}" >/dev/null
  cmake --build "$OUTSIDE/$1" >/dev/null
  rejects "$OUTSIDE/$1"
}

PKG_CONFIG_PATH=$OUTSIDE/moved/lib/pkgconfig make --silent -C "$OUTSIDE"
rejects "$OUTSIDE"
with_cmake static -DCMAKE_PREFIX_PATH="$OUTSIDE/moved"
with_cmake shared -DCMAKE_PREFIX_PATH="$OUTSIDE/moved" -DBUILD_SHARED_LIBS=ON
readelf --dynamic "$OUTSIDE/shared/two_sample" | grep 'NEEDED.*libsamedist\.so\.'
with_cmake folder -DSAMEDIST_FOLDER="$PWD" -DSAMEDIST_TARGET_DIR="$CARGO_TARGET_DIR"
unoptimised with_cmake fetched -DSAMEDIST_URL="file://$PWD" -DSAMEDIST_COMMIT="$(git rev-parse HEAD)" \
  -DSAMEDIST_TARGET_DIR="$CARGO_TARGET_DIR/unoptimised"
