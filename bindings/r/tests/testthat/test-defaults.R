# The defaults for fit and independence: choosing them, their models and their findings.

test_that("without a method, the options choose the first that takes them", {
  x <- unname(normal(40))
  expect_identical(gof_test(x, -x)$method_name, "auto")
  expect_identical(gof_test(x, -x, locations = x[1:2, ])$method_name, "fssd")
  expect_identical(independence_test(x, x)$method_name, "auto")
  expect_identical(independence_test(x, x, ridge = 0.1)$method_name, "nfsic")
  expect_refusal(gof_test(x, -x, "auto", bandwidth = 1), "bandwidth: only fssd")

  limit <- memory_bound("auto", 40, 4, test = "independence")
  expect_s3_class(independence_test(x, x, memory_limit = limit), "samedist_test")
  expect_refusal(independence_test(x, x, memory_limit = limit - 1), "memory_limit")
  expect_refusal(memory_bound("auto", 40, 4, test = "fit"), "test: must be one of")
})

test_that("a dependent pair is named, with its strength and form", {
  result <- independence_test(women["height"], women["weight"], block_length = 1, seed = 1)
  expect_identical(as.list(result$pairs[c("first", "second", "kind")]), list(
    first = "height", second = "weight", kind = "rises"
  ))
  expect_true(all(c(result$pairs$strength, result$columns$strength) > 0.9))
  expect_identical(as.data.frame(result, what = "pairs"), result$pairs)
  expect_identical(dim(result$directions$weights), c(0L, 2L))
  expect_output(print(summary(result)), "Pairs:")
})

test_that("a direction that misfits has a weight for each column", {
  x <- normal(400, 3)
  x[, "b"] <- 0.8 * x[, "a"] + 0.6 * x[, "b"]
  ridge <- gaussian_model(numeric(3), rbind(c(1, 0.98, 0), c(0.98, 1, 0), c(0, 0, 1)))
  across <- gof_test(x, ridge, seed = 1)$directions[1, ]
  expect_identical(across$change, "too wide")
  expect_equal(abs(across$weights[1, ]), c(a = sqrt(0.5), b = sqrt(0.5), c = 0), tolerance = 0.1)
})

test_that("bounds go by name or by place, and a row outside them is named", {
  x <- data.frame(mu = rnorm(200), sigma = 5 + rexp(200))
  score <- function(row) if (row[["sigma"]] < 5) stop("no mass here") else c(-row[["mu"]], -1)
  test <- function(bounds) gof_test(x, score, bounds = bounds, seed = 1)
  named <- test(list(sigma = c(5, Inf)))
  expect_gt(named$p.value, 0.001)
  expect_same_test(test(list(NULL, c(5, Inf))), named)
  expect_same_test(test("sigma=5:"), named)

  x$sigma[7] <- 4
  outside <- test(list(sigma = c(5, Inf)))
  expect_true(outside$rejected)
  expect_identical(as.list(outside$observations[c("kind", "column", "row")]), list(
    kind = "out_of_range", column = "sigma", row = 7
  ))
  expect_refusal(test(list(sigma = c(Inf, 5))), 'bounds: "sigma"')
  expect_refusal(test(list(sigma = 5)), '"sigma": must be two numbers')
  expect_refusal(test(list(sigma = c(NA, 5))), '"NA" is not a number')
  expect_refusal(test(list(tau = c(0, 1))), 'no column "tau"')
  expect_refusal(energy(x, x, bounds = list(mu = c(0, 1))), "only a model has bounds")
})

test_that("a distribution function is a function, one for each column, or values", {
  x <- data.frame(wait = rgamma(300, 5, 2), count = rpois(300, 3))
  test <- function(...) gof_test(..., seed = 1)
  waits <- test(x$wait, cdf = pgamma, args = list(shape = 5, rate = 2))
  expect_gt(waits$p.value, 0.001)
  expect_same_test(test(x$wait, cdf = pgamma(x$wait, 5, 2)), waits)
  expect_identical(test(x$wait, cdf = pgamma, args = c(4, 2))$columns$change, "too high")

  each <- list(count = function(k) ppois(k, 3), wait = function(q) pgamma(q, 5, 2))
  both <- test(x, cdf = each, discrete = c(FALSE, TRUE))
  at <- cbind(pgamma(x$wait, 5, 2), ppois(x$count, 3))
  expect_gt(both$p.value, 0.001)
  expect_same_test(test(x, cdf = at, cdf_below = cbind(at[, 1], ppois(x$count - 1, 3))), both)

  expect_refusal(test(x, cdf = replace(at, 303, 1.5)), "cdf, row 3, column 2")
  expect_refusal(test(x, cdf = each[1]), 'cdf: it has nothing for "wait"')
  expect_refusal(test(x, cdf = function(q) 0.5), "a number for each value")
  expect_refusal(test(x, cdf = at, discrete = TRUE), "give cdf_below")
  expect_refusal(test(x, -x, cdf = pnorm), "cannot be given with cdf")
  expect_refusal(test(x, pnorm), "give it as cdf")
})
