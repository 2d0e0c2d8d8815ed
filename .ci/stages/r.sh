# shellcheck shell=bash
# The R package: its tarball checked with no network, lint, gctorture, the guide, and a git install.
source .ci/c-library.sh
need_debian r-base-core r-base-dev xz-utils qpdf jq \
  r-cran-{testthat,energy,knitr,lintr,remotes,bit64,broom,haven,hms,units}
root=$PWD
export R_MAKEVARS_USER=$OUTSIDE/Makevars R_PROFILE_USER=$OUTSIDE/profile
echo 'CFLAGS += -Wall -Wextra -Wpedantic -Werror' >"$OUTSIDE/strict"
touch "$OUTSIDE/Makevars"

tools/r-authors.sh "$OUTSIDE/AUTHORS"
diff -u bindings/r/inst/AUTHORS "$OUTSIDE/AUTHORS" || {
  echo "bindings/r/inst/AUTHORS is out of date: run tools/r-authors.sh" >&2
  exit 1
}

# R CMD check looks packages up in a repository, and an empty one needs no network.
mkdir -p "$OUTSIDE/repository/src/contrib" "$OUTSIDE/from-git"
touch "$OUTSIDE/repository/src/contrib/PACKAGES"
echo "options(repos = c(CRAN = 'file://$OUTSIDE/repository'))" >"$R_PROFILE_USER"

# Building the vignette needs the package, for which the C stage's library will do.
need_c_library
SAMEDIST_ARCHIVE=$PREFIX/lib/libsamedist.a R_MAKEVARS_USER=$OUTSIDE/strict tools/r-package.sh "$OUTSIDE"

cd "$OUTSIDE" || exit
env -u CARGO_TARGET_DIR CARGO_NET_OFFLINE=true _R_CHECK_CRAN_INCOMING_=false _R_CHECK_CRAN_INCOMING_REMOTE_=false \
  _R_CHECK_SYSTEM_CLOCK_=false R CMD check --as-cran --no-manual samedist_*.tar.gz ||
  { tail -n 40 samedist.Rcheck/00install.out && exit 1; }
grep -E '^Status: (OK|[0-9]+ NOTEs?)$' samedist.Rcheck/00check.log

export R_LIBS=$OUTSIDE/samedist.Rcheck
Rscript -e "lints <- lintr::lint_package('$root/bindings/r'); print(lints); quit(status = length(lints) > 0)"
# A collection at every allocation, with SAMEDIST_TORTURE=1, takes too long to do each time.
(cd samedist.Rcheck/tests && SAMEDIST_TORTURE=${SAMEDIST_TORTURE:-13} Rscript testthat.R)
code_blocks r "$root/docs/r.md" guide
cat guide/*.r >guide.R
Rscript guide.R >/dev/null

# Some C code that calls libm joins the package, and its calls must not end in the archive.
cc -c -fPIC -fno-builtin "$root/ffi-tests/linking/libm.c"
echo "LDFLAGS += $OUTSIDE/libm.o" >"$R_MAKEVARS_USER"
export R_LIBS=$OUTSIDE/from-git
unoptimised Rscript -e "remotes::install_git('file://$root', 'bindings/r', dependencies = FALSE, quiet = TRUE)" \
  -e "stopifnot(samedist::two_sample_test(Speed ~ Expt, morley, c(1, 4), 'energy')\$rejected)"
nm --dynamic --undefined-only "$R_LIBS/samedist/libs/samedist.so" | grep -w cbrt
