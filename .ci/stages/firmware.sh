# shellcheck shell=bash
# Firmware built as the manual says and run under QEMU: its size and speed, and its agreement with the command.
source .ci/c-library.sh
source .ci/bare-metal.sh

root=$PWD manual=$PWD/docs/firmware.md target=thumbv7em-none-eabihf
cp ffi-tests/firmware/* "$OUTSIDE"
for language in sh c cmake; do code_blocks $language "$manual" "$OUTSIDE"; done
ln -s "$root" "$OUTSIDE/samedist"

# The manual's nightly command takes minutes on one core, so it runs beside the rest, in a process
# group that ends with the stage. The variable lets stable Rust take its flags.
set -m
CARGO_TARGET_DIR=$CARGO_TARGET_DIR/smallest CARGO_TERM_QUIET=true RUSTC_BOOTSTRAP=1 \
  with_rust_source sh -ec "$(sed 's/ +nightly//' "$OUTSIDE/04.sh")" </dev/null &
nightly=$!
set +m
trap 'kill -- -$nightly 2>/dev/null || true; rm -rf "$OUTSIDE"' EXIT

need_debian build-essential cmake gcc-arm-none-eabi libnewlib-arm-none-eabi gcc-riscv64-unknown-elf \
  qemu-system-arm qemu-user jq
need_rust_targets $target thumbv6m-none-eabi riscv32imac-unknown-none-elf
cargo build --quiet --locked -p samedist-cli
export PATH=$CARGO_TARGET_DIR/debug:$PATH RUSTC=$CROSS_RUSTC CARGO_TERM_QUIET=true
sh -e "$OUTSIDE/02.sh"

cd "$OUTSIDE" || exit
# shellcheck source=.ci/firmware/images.sh
source "$root/.ci/firmware/images.sh"
seal "$CARGO_TARGET_DIR" stable.a

# libm_report ARGUMENT...: what the firmware's own libm gives, when linked after the arguments.
libm_report() {
  run_image libm -fno-builtin -I"$root/ffi-tests/firmware" "$@" -lm >/dev/null
  grep -F '(' libm.txt
}
libm_report >without.txt
libm_report -u samedist_monitor_update stable.a | diff without.txt -

if (run_image panic stable.a >/dev/null); then exit 1; fi
grep -qx 'failed: a processor fault' panic.txt

# shellcheck source=.ci/firmware/monitor.sh
source "$root/.ci/firmware/monitor.sh"
# shellcheck source=.ci/firmware/processors.sh
source "$root/.ci/firmware/processors.sh"

samedist test x.csv shifted.csv --method logit --save-witness network.sdw --json >shifted.json
samedist test x.csv alike.csv --method logit --json >alike.json
samedist export network.sdw --name network --output network.h >/dev/null
run_image witness stable.a
show_in_place witness
paste <(reported witness millionths) \
  <(samedist score network.sdw alike.csv | awk -F, 'NR > 1 { print 1e6 * $2 }') | agree 100
# This image has its own hook, which the link keeps only if the library calls it.
arm-none-eabi-nm witness.elf | grep ' T samedist_hook_panic' >/dev/null

wait $nightly
seal "$CARGO_TARGET_DIR/smallest" nightly.a
run_image logit nightly.a
show "flash, for the whole image" "$(reported logit flash)" $((64 << 10))
show "peak RAM, with the stack" "$(reported logit ram)" $((96 << 10))
show "instructions" "$(reported logit instructions | head -1)"
[ "$(reported logit shifted-rejected)" = 1 ]
for name in shifted alike; do
  echo "$(reported logit $name-rejected) $(jq 'if .p_value <= 0.05 then 1 else 0 end' $name.json)" | agree 0
  echo "$(reported logit $name-millionths) $(jq '1e6 * .statistic' $name.json)" | agree 10000
done

if [ -e missed.txt ]; then cat missed.txt && exit 1; fi
