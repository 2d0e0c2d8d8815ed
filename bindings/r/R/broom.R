# broom's verbs. NAMESPACE registers them once the generics package is loaded.

# The columns that broom gives any htest, with NA where the method has none, so that rows stack.
test_row <- function(x) {
  list(
    estimate = or_na(x$estimate), statistic = unname(x$statistic), p.value = x$p.value,
    parameter = as.double(or_na(x$parameter)), conf.low = or_na(x$conf.int[1]),
    conf.high = or_na(x$conf.int[2]), method = x$method
  )
}

tidy.samedist_test <- function(x, what = "test", ...) { # nolint: object_name_linter.
  as_tidy(if (identical(what, "test")) as_frame(test_row(x)) else as.data.frame(x, what = what))
}

glance.samedist_test <- function(x, ...) { # nolint: object_name_linter.
  decision <- x[c("alpha", "threshold", "rejected", "verdict")]
  sizes <- list(nobs = nrow(x$rows), effective.nobs = sum(or_na(x$effective_rows)))
  interval <- x[["distance_interval"]]
  distance <- list(
    distance = or_na(x[["distance"]]), distance.low = or_na(interval[1]),
    distance.high = or_na(interval[2]),
    within.tolerance = as.logical(or_na(x[["within_tolerance"]]))
  )
  as_tidy(as_frame(c(test_row(x), decision, sizes, distance)))
}

# broom brings tibble with it, but generics alone does not.
as_tidy <- function(frame) {
  if (requireNamespace("tibble", quietly = TRUE)) tibble::as_tibble(frame) else frame
}
