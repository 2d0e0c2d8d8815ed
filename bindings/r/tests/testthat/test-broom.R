skip_if_not_installed("broom")
set.seed(1)
result <- two_sample_test(cbind(mpg, wt, hp) ~ am, mtcars)

test_that("tidy gives the row that broom gives any htest, or one of the tables", {
  plain <- broom::tidy(structure(unclass(result), class = "htest"))
  expect_s3_class(broom::tidy(result), "tbl_df")
  expect_equal(as.list(broom::tidy(result)), lapply(plain, unname))
  expect_equal(as.data.frame(broom::tidy(result, "columns")), result$columns)
  expect_equal(nrow(broom::tidy(result, "locations")), 0)
  expect_equal(broom::tidy(result, "groups")$rows, c(19, 13))
})

test_that("glance gives one row, with the same columns for every method", {
  fit <- gof_test(rnorm(50), function(x) -x, "lks", null = "asymptotic")
  rows <- rbind(broom::glance(result), broom::glance(fit))
  expect_equal(rows$p.value, c(result$p.value, fit$p.value))
  expect_equal(rows$rejected, c(result$rejected, fit$rejected))
  expect_equal(rows$nobs, c(32, 50))
  expect_equal(rows$parameter, c(999, NA))
  expect_equal(rows$distance, c(result$distance, NA))
  expect_equal(rows$distance.high, c(result$distance_interval[2], NA))
  expect_identical(rows$within.tolerance, c(NA, NA))
})
