# shellcheck shell=bash
# CMake with a toolchain file, for each processor. The firmware stage sources this in its own folder.

# configure NAME FLAGS [OPTION...]: with the manual's toolchain file, changed to those flags. The log is NAME.log.
configure() {
  local compiler=arm-none-eabi-gcc
  [[ $2 != *=rv* ]] || compiler=riscv64-unknown-elf-gcc
  sed "s/arm-none-eabi-gcc/$compiler/; s/\"-mcpu.*\"/\"$2\"/" 01.cmake >"$1.cmake"
  rm -rf "$1"
  cmake -S . -B "$1" --toolchain "$PWD/$1.cmake" -DSAMEDIST_TARGET_DIR="$CARGO_TARGET_DIR" "${@:3}" >"$1.log" 2>&1
}

# build NAME FLAGS [OPTION...]: makes NAME.elf.
build() {
  { configure "$@" && cmake --build "$1" >>"$1.log" 2>&1; } || { cat "$1.log" && exit 1; }
  exports_only_samedist "$1/samedist/libsamedist.a"
  cp "$1/firmware" "$1.elf"
}

# refuses MESSAGE FLAGS [OPTION...]
refuses() {
  if configure refused "${@:2}" || ! tr -s ' \n' ' ' <refused.log | grep -F "$1" >/dev/null; then
    echo "With ${*:2}, CMake should say: $1" && cat refused.log && exit 1
  fi
}

# As in many toolchain files, there are flags for the linker among those for the compiler.
build cortex-m4f "-mcpu=cortex-m4 -mfloat-abi=hard -Wl,--gc-sections" -DBUILD_SHARED_LIBS=ON
emulate cortex-m4f
watches_as_the_host cortex-m4f gaps

# The board's Cortex-M4 runs a Cortex-M0+'s instructions too, and the image must have no others.
build cortex-m0plus -mcpu=cortex-m0plus
readelf --arch-specific cortex-m0plus.elf | grep -E 'Tag_CPU_arch: v6S?-M' >/dev/null
emulate cortex-m0plus
show_in_place cortex-m0plus
show "instructions a row, on average" "$(reported cortex-m0plus mean)"
watches_as_the_host cortex-m0plus gaps

build rv32imac "-march=rv32imac -mabi=ilp32"
timeout 120 qemu-riscv32 rv32imac.elf 2>rv32imac.txt || { tail rv32imac.txt && exit 1; }
echo "rv32imac:"
watches_as_the_host rv32imac gaps

build overridden "-mcpu=cortex-m33 -mfloat-abi=softfp" -DSAMEDIST_RUST_TARGET=thumbv6m-none-eabi

# Each row of the manual's table. CMake names its choice before it looks whether that is installed.
awk -F'`' '/^\|.*`-m.*none/ { print $2 "|" $4; rows++ } END { exit !rows }' samedist/docs/firmware.md >table.txt
while IFS='|' read -r flags choice; do
  configure row "$flags" || grep -qF "rustup target add ${choice%% *}" row.log
  grep -qxF -- "-- samedist: building for $choice" row.log || { cat row.log && exit 1; }
done <table.txt

refuses "No Rust target fits" -O2
refuses "No Rust target fits" "-march=rv32imafdc -mabi=ilp32d"
refuses "big-endian" "-mcpu=cortex-m4 -mbig-endian"
refuses "float ABI does not match" "-mcpu=cortex-m4 -mfloat-abi=softfp" -DSAMEDIST_RUST_TARGET=thumbv7em-none-eabihf
refuses "float ABI does not match" "-march=rv32imafc -mabi=ilp32f" -DSAMEDIST_RUST_TARGET=riscv32imac-unknown-none-elf
# The stage's sysroot lacks this target, even where rustup has it.
refuses "rustup target add thumbv7m-none-eabi" -mcpu=cortex-m3
