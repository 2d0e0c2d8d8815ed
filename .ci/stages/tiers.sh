# shellcheck shell=bash
# Each feature tier stands on its own, with and without the C ABI.
for features in "" capi alloc alloc,capi conv alloc,conv std; do
  cargo clippy --locked -p samedist --no-default-features --features "$features" -- -D warnings
done
