set.seed(1)
x <- rnorm(200)
y <- rnorm(200)

test_that("the expectation passes, or fails with the report", {
  expect_success(expect_same_distribution(x, y))
  expect_equal(expect_same_distribution(x, y)$alpha, 1e-4)
  expect_failure(expect_same_distribution(x, y + 1), "y \\+ 1.*higher in Y")
  expect_failure(expect_same_distribution(. ~ Species, iris, alpha = 0.01), "setosa")
  expect_success(expect_same_distribution(x, y + 1, tolerance = 0.9))
  expect_failure(expect_same_distribution(x, y, tolerance = 0.01))
  expect_failure(expect_same_distribution(x[1:4], y[1:4]), "powerless")
})

test_that("without testthat, a failure is an error that holds the result", {
  printed <- output_of(quote({
    set.seed(1)
    samedist::expect_same_distribution(rnorm(200), rnorm(200))
    tryCatch(
      samedist::expect_same_distribution(rnorm(200), rnorm(200, 1)),
      samedist_assertion = function(failure) cat(failure$result$check)
    )
  }))
  expect_equal(printed, "failed")
})
