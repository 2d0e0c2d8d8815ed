# shellcheck shell=bash
# Links, runs and measures images for a Cortex-M4F. The firmware stage sources this in its own folder.
strict=(-std=c11 -Wall -Wextra -Wpedantic -Wconversion -Werror)
ln -s samedist/tools tools

# seal TARGET_FOLDER ARCHIVE: by the manual's line, as written.
seal() {
  ln -sfn "$1" target
  sh -e 03.sh
  mv libsamedist.a "$2"
  exports_only_samedist "$2"
  arm-none-eabi-nm --undefined-only "$2" |
    awk '$1 == "U" && $2 !~ /^(samedist_hook_(allocate|free)|__aeabi_d(mul|cmp|2))/ { print "the library needs", $2; exit 1 }'
}

# write_tables [C_FLAG]: the images' readings, as CSV files for the command.
write_tables() {
  cc "${strict[@]}" "$@" tables.c -o tables
  ./tables
}

# emulate NAME: runs NAME.elf. Its output and its sizes are NAME.txt.
emulate() {
  timeout 120 qemu-system-arm -M mps2-an386 -nographic -monitor none -serial none -semihosting \
    -icount shift=0 -kernel "$1.elf" </dev/null 2>"$1.txt" || { tail "$1.txt" && exit 1; }
  arm-none-eabi-size "$1.elf" | awk 'NR == 2 { print "flash", $1 + $2 }' >>"$1.txt"
  arm-none-eabi-size -A "$1.elf" | awk '/^.library/ { sum += $2 } END { print "library", sum }' >>"$1.txt"
  echo "$1:"
}

# run_image NAME ARGUMENT...: links NAME.c with the arguments, and emulates it.
run_image() {
  arm-none-eabi-gcc "${strict[@]}" -Os -mcpu=cortex-m4 -mthumb -mfloat-abi=hard -mfpu=fpv4-sp-d16 \
    -ffunction-sections -fdata-sections -Wl,--gc-sections,-z,noexecstack -Isamedist/include \
    --specs=nano.specs -nostartfiles -T link.ld board.c report.c "$1.c" "${@:2}" -o "$1.elf"
  emulate "$1"
}

# reported NAME LABEL: what the image printed under that label.
reported() { sed -n "s/^$2 //p" "$1.txt" | grep .; }

reported_bytes() { reported "$@" | tr a-f A-F | basenc --base16 --decode; }

# show WHAT NUMBER [LIMIT]: a number out of bounds fails the stage at its end, so that all are seen.
show() {
  printf '  %-34s %10d%s\n' "$1" "$2" "${3:+  (limit $3)}"
  { [ "$2" -gt 0 ] && [ "$2" -le "${3:-$2}" ]; } || echo "Out of bounds: $1, $2" >>missed.txt
}

has_no_allocator() { if arm-none-eabi-nm "$1.elf" | grep -iE 'alloc|sbrk'; then exit 1; fi; }

# show_in_place NAME [FLASH_LIMIT INSTRUCTION_LIMIT]: for an image that must have no allocator.
show_in_place() {
  has_no_allocator "$1"
  show "flash for code and constants" "$(reported "$1" library)" "${2:-}"
  show "flash for the model" "$(reported "$1" model)"
  show "peak RAM, with the stack" "$(reported "$1" ram)"
  show "instructions a row, at most" "$(reported "$1" instructions)" "${3:-}"
}

# agree TOLERANCE: reads pairs of numbers, and fails unless each pair is that close.
agree() {
  awk -v tolerance="$1" '
    NF != 2 || ($1 - $2) ^ 2 > tolerance ^ 2 { print "device and host differ:", $0; bad = 1 }
    END { exit bad || !NR }'
}
