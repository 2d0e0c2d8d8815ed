normal <- function(rows, columns = 2, shift = 0) {
  matrix(rnorm(rows * columns, shift), rows, dimnames = list(NULL, letters[seq_len(columns)]))
}

energy <- function(...) two_sample_test(..., method = "energy", seed = 1)

expect_same_test <- function(one, other) {
  testthat::expect_equal(one[c("statistic", "p.value")], other[c("statistic", "p.value")])
}

expect_refusal <- function(call, words) {
  testthat::expect_error(call, words, fixed = TRUE, class = "samedist_error")
}
