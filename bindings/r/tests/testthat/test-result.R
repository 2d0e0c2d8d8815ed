test_that("the energy statistic is that of the energy package", {
  skip_if_not_installed("energy")
  set.seed(1)
  x <- normal(60, 4)
  y <- normal(90, 4, shift = 0.3)
  theirs <- energy::eqdist.e(rbind(x, y), c(60, 90))
  ours <- energy(x, y, scale = "none")$statistic * 60 * 90 / 150
  expect_equal(unname(ours), unname(theirs), tolerance = 1e-4)
})

test_that("a result is an htest that names the changed column", {
  set.seed(1)
  x <- normal(200, 20)
  y <- normal(200, 20)
  y[, 13] <- y[, 13] + 1
  result <- two_sample_test(x, y)
  expect_s3_class(result, "htest")
  expect_output(print(result), "the samples differ.*m +p = 0.001 +higher in Y")
  expect_identical(capture.output(print(result)), strsplit(result$report, "\n")[[1]])
  expect_output(print(summary(result)), "Rows .*Columns .5 of 20.:.*Parts of the test")
  expect_equal(as.data.frame(result)$p.value, result$p.value)
  expect_equal(which.min(as.data.frame(result, what = "columns")$p.value), 13)
  expect_gt(result$conf.int[1], 0.5)
})

test_that("the summary of 768 columns fits a screen", {
  set.seed(1)
  wide <- function(shift) as.data.frame(matrix(rnorm(60 * 768, shift), 60))
  for (method in c("auto", "ume")) {
    lines <- capture.output(summary(two_sample_test(wide(0), wide(1), method)))
    expect_lte(length(lines), 45)
    expect_lte(max(nchar(lines)), 100)
  }
})

test_that("predict gives the witness, matching columns and labels by name", {
  set.seed(1)
  x <- data.frame(size = rnorm(60), kind = c("a", "b"))
  y <- data.frame(size = rnorm(60, 2), kind = c("b", "c"))
  result <- two_sample_test(x, y, "logit")
  expect_equal(predict(result, rbind(x, y)), predict(result), tolerance = 1e-4)
  expect_equal(predict(result, data.frame(extra = 1, y[2, 2:1])), predict(result, y)[2])
  expect_true(is.finite(predict(result, data.frame(size = NA, kind = "never seen"))))
  expect_length(predict(result, x[0, ]), 0)
  expect_refusal(predict(result, x["size"]), 'missing: "kind"')
  expect_refusal(predict(result, x, type = "score"), "gives no score")
  telling <- telling_rows(result, 1)
  expect_equal(telling$row, c(which.max(predict(result, x)), which.min(predict(result, y))))
  result$witness[100] <- !result$witness[100]
  expect_error(predict(result, x), class = "samedist_error")
})

test_that("a score function, its matrix and the built-in model agree", {
  set.seed(1)
  x <- normal(200)
  mean <- c(1, -1)
  test <- function(score) gof_test(x, score, seed = 1)
  expected <- test(-sweep(x, 2, mean))
  expect_true(expected$rejected)
  expect_same_test(test(function(row) -(row - mean)), expected)
  expect_same_test(test(gaussian_model(mean, diag(2))), expected)
  expect_same_test(test(mixture_model(1, rbind(mean), list(diag(2)))), expected)
  expect_gt(predict(expected, unlist(expected$locations$point[1, ]), type = "score"), 10)
  expect_refusal(test(function(row) 0), "must return 2 numbers")
  expect_refusal(test(gaussian_model(mean, matrix(1, 2, 2) - diag(2))), "positive definite")
  expect_refusal(test(x[-1, ]), "199 rows")
  expect_true(gof_test(faithful, fitted_mixture(1), resamples = 99)$rejected)
})

test_that("every kind of result prints, summarises and plots", {
  set.seed(1)
  results <- list(
    two_sample_test(len ~ supp, ToothGrowth, method = "me", null = "asymptotic"),
    gof_test(rnorm(50), function(x) -x, "ksd"),
    independence_test(iris[1:2], iris["Species"])
  )
  pdf(NULL)
  on.exit(dev.off())
  for (result in results) {
    expect_output(print(summary(result)), result$verdict)
    expect_identical(plot(result, main = "mine"), result)
  }
  expect_true(all(results[[3]]$locations$point$Species %in% iris$Species))
  twins <- independence_test(iris[1:2], iris[1:2]^2)
  expect_length(predict(twins, data.frame(iris[1:2], iris[1:2]^2)), 150)
  expect_lt(memory_bound("mmd", 100, 2), memory_bound("mmd", 100, 2, resamples = 1e5))
})

test_that("series, copies and precision are allowed for, and reported", {
  set.seed(1)
  walk <- as.numeric(stats::filter(rnorm(600), 0.95, "recursive"))
  halves <- two_sample_test(walk[1:300], walk[301:600], "energy")
  expect_true(all(halves$effective_rows < 60))
  expect_output(print(halves), "worth about")

  table <- data.frame(walk, group = runif(600) < 0.5)
  scattered <- two_sample_test(walk ~ group, table, method = "energy", seed = 1)
  plain <- two_sample_test(walk ~ group, table, method = "energy", seed = 1, block_length = 1)
  expect_identical(scattered$p.value, plain$p.value)

  x <- data.frame(a = rep(rnorm(100), 2))
  seen <- two_sample_test(x, data.frame(a = round(rnorm(200), 4)), "energy")
  expect_identical(seen$observations$kind, c("repeats", "precision"))
  expect_identical(seen$observations$column, c(NA, "a"))
  expect_output(print(seen), "a: The samples were stored with different precision")
})
