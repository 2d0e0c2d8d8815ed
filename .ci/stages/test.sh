# shellcheck shell=bash
# The README's test command. The kernels' tests fail if they miss this processor's widest set.
if grep -qw avx512_vbmi2 /proc/cpuinfo 2>/dev/null; then
  export SAMEDIST_EXPECT_INSTRUCTIONS=AVX-512
elif grep -qw avx2 /proc/cpuinfo 2>/dev/null; then
  export SAMEDIST_EXPECT_INSTRUCTIONS=AVX2
fi
cargo test --workspace
