# With SAMEDIST_TORTURE=N, each compiled routine runs with a collection at every Nth allocation.
# Each is called through the lazy argument of `checked`. Torturing testthat itself would take hours.
step <- as.integer(Sys.getenv("SAMEDIST_TORTURE", "0"))
if (step > 0) {
  tortured <- bquote({
    gctorture2(.(step))
    withCallingHandlers(force(value), condition = function(...) gctorture2(0))
    gctorture2(0)
  })
  trace("checked", tortured, print = FALSE, where = asNamespace("samedist"))
}
