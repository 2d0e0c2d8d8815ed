#!/bin/sh
# Makes cargo's static library fit to link into a C program: tools/seal.sh INPUT OUTPUT [COMPILER...]
#
# Cargo's archive also exports Rust's standard library, which clashes with other Rust libraries, and
# its own sqrt, memcpy and more, which replace the program's. OUTPUT exports only samedist_*.
# COMPILER is the target's GCC or Clang, with any flags that choose the processor. It must link with
# GNU ld or lld, and it finds the other tools, unless READELF, OBJCOPY or AR names them.
set -eu
if [ $# -lt 2 ]; then
  echo "usage: $0 INPUT OUTPUT [COMPILER...]" >&2
  exit 2
fi
input=$1 output=$2
shift 2
[ $# -gt 0 ] || set -- cc

# Apple's linker loses Rust's unwinding routine once it is local, and Rust brings no sqrt there.
machine=$("$@" -dumpmachine)
case $machine in *-apple-*) exec cp "$input" "$output" ;; esac

readelf=${READELF:-$("$@" -print-prog-name=readelf)}
objcopy=${OBJCOPY:-$("$@" -print-prog-name=objcopy)}
ar=${AR:-$("$@" -print-prog-name=ar)}
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

# Not nm, which skips members whose LLVM bitcode is newer than its plugin.
"$readelf" -sW "$input" |
  awk '$5 ~ /^(GLOBAL|WEAK)$/ && $NF ~ /^samedist_/ && $(NF - 1) != "UND" { print $NF }' >"$work/exports"
if [ ! -s "$work/exports" ]; then
  echo "$input has no samedist_ functions. It must be an ELF archive, built with the C ABI." >&2
  exit 1
fi

# To save flash on Arm, the program's helpers multiply, compare and convert doubles. The rest stay
# private, since libgcc misrounds some subtractions.
"$objcopy" --wildcard -L __aeabi_dmul -L '__aeabi_dcmp*' -L '__aeabi_d2*' \
  --strip-debug -R .llvmbc -R .llvmcmd "$input" "$work/parts.a"

# A symbol can be made local only once all that use it are in one object.
# --unique keeps sections of one name apart, so that the program's link can still drop each.
# No --gc-sections: GNU ld would turn the dropped code's weak references into strong ones.
sed 's/^/-Wl,-u,/' "$work/exports" >"$work/roots"
"$@" -r -nostdlib -Wl,--unique,--build-id=none "@$work/roots" "$work/parts.a" -o "$work/whole.o"

# A COMDAT group would be merged with another Rust library's, even with its symbol made local.
"$objcopy" --keep-global-symbols="$work/exports" -R .group "$work/whole.o" "$work/samedist.o"
"$ar" rcs "$work/libsamedist.a" "$work/samedist.o"
mv "$work/libsamedist.a" "$output"
