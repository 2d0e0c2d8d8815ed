# shellcheck shell=bash
# The C ABI and the C++ header: their tests, the examples, and agreement with the command.
source .ci/c-library.sh
need_debian valgrind jq libgtest-dev
need_c_library

unoptimised cargo test --quiet --locked --release -p samedist --features capi,conv --lib ffi::
make --silent -j2 -C ffi-tests PREFIX="$PREFIX" BUILD="$CARGO_TARGET_DIR/ffi-tests"

code_blocks c docs/c.md "$OUTSIDE"
code_blocks cpp docs/cpp.md "$OUTSIDE"
flags=(-Wall -Wextra -Wpedantic -Werror -I"$PREFIX/include" "$PREFIX/lib/libsamedist.a" -lpthread -ldl -lm)
for source in examples/{two_sample.c,goodness_of_fit.c,independence.cpp} "$OUTSIDE"/*.c "$OUTSIDE"/*.cpp; do
  [[ $source == *.c ]] && compiler=(cc -std=c99) || compiler=(c++ -std=c++17)
  "${compiler[@]}" "$source" "${flags[@]}" -o "$OUTSIDE/example"
  "$OUTSIDE/example"
done

cargo build --quiet --locked -p samedist-cli
cc -std=c99 ffi-tests/command.c "${flags[@]}" -o "$OUTSIDE/command"
cd "$OUTSIDE" || exit
./command >p-values
[ "$(wc -l <p-values)" -eq 7 ]
while read -r method seed p_value; do
  echo -n "$method: C and the command both give p = "
  "$CARGO_TARGET_DIR/debug/samedist" test x.csv y.csv --method "$method" --seed "$seed" --json |
    jq --exit-status ".p_value | select(. == $p_value)"
done <p-values
