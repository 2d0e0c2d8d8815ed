# shellcheck shell=bash
# The Julia package: its tests, the guide, and an install from a git URL.
source .ci/c-library.sh
need_conda julia julia
need_c_library
root=$PWD

# The package needs only the standard library. An empty registry keeps Pkg off the network.
export JULIA_DEPOT_PATH=$OUTSIDE/depot: JULIA_PKG_SERVER='' JULIA_PKG_OFFLINE=true
mkdir -p "$OUTSIDE/depot/registries/Empty"
printf 'name = "Empty"\nuuid = "%s"\n[packages]\n' "$(cat /proc/sys/kernel/random/uuid)" \
  >"$OUTSIDE/depot/registries/Empty/Registry.toml"
julia() { "$TOOLS/julia/bin/julia" --startup-file=no --depwarn=error "$@"; }

cd "$OUTSIDE" || exit
SAMEDIST_LIBRARY=$PREFIX/lib/libsamedist.so julia --project=checkout -e "
  using Pkg
  Pkg.develop(path=\"$root/bindings/julia\")
  Pkg.build()
  Pkg.test(\"SameDist\"; julia_args=[\"-O0\", \"--threads=2\"])"
code_blocks julia "$root/docs/julia.md" guide
cat guide/*.julia >guide.jl
julia -O0 --project=checkout guide.jl >/dev/null

# Two of Michelson's 1879 series of the speed of light.
unoptimised julia -O0 --project=from-git -e "
  using Pkg
  Pkg.add(url=\"file://$root\", subdir=\"bindings/julia\", rev=\"$(git -C "$root" rev-parse HEAD)\")
  using SameDist
  first = [850, 740, 900, 1070, 930, 850, 950, 980, 980, 880, 1000, 980, 930, 650, 760, 810, 1000, 1000, 960, 960]
  fourth = [890, 810, 810, 820, 800, 770, 760, 740, 750, 760, 910, 920, 890, 860, 880, 720, 840, 850, 850, 780]
  exit(!two_sample_test(first, fourth; method=:energy).rejected)"
