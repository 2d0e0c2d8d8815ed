# An assertion for test suites.

expect_same_distribution <- function(x, ..., alpha = NULL) {
  if (is.null(alpha)) alpha <- checked(.Call(c_assertion_alpha))
  result <- two_sample_test(x, ..., alpha = alpha)
  passed <- result$check == "passed"
  message <- sprintf("%s: %s\n%s", short_text(sys.call()), result$check, result$report)
  if (isNamespaceLoaded("testthat")) {
    testthat::expect(passed, message)
  } else if (!passed) {
    stop(errorCondition(message, result = result, class = "samedist_assertion"))
  }
  invisible(result)
}
