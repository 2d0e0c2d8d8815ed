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

# What some code prints in an R of its own.
output_of <- function(code, env = character()) {
  file <- tempfile(fileext = ".R")
  on.exit(unlink(file))
  writeLines(deparse(code), file)
  system2(file.path(R.home("bin"), "Rscript"), file, stdout = TRUE, env = env)
}
