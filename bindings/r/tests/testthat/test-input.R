test_that("vectors, matrices and data frames of the same numbers agree", {
  set.seed(1)
  x <- round(10 * normal(40))
  y <- round(10 * normal(50))
  expected <- energy(x, y)
  expect_same_test(energy(as.data.frame(x), y), expected)
  expect_same_test(energy(unname(x), ts(y)), expected)
  expect_same_test(energy(x, `storage.mode<-`(y, "integer")), expected)
  expect_same_test(energy(x, y[, 2:1]), expected)
  expect_same_test(energy(x[, 1], data.frame(other = y[, 1])), energy(x[, 1], y[, 1]))
})

test_that("double matrices are not copied", {
  set.seed(1)
  x <- normal(2000, 26)[, rep(1:26, 20)]
  before <- gc(reset = TRUE)["Vcells", "max used"]
  two_sample_test(x, x, method = "logit", epochs = 1)
  expect_lt(gc()["Vcells", "max used"] - before, length(x) / 2)
})

test_that("categories are matched by label, not by code", {
  x <- rep(c("ant", "b\u00e9e", "cat"), c(10, 20, 30))
  expect_equal(energy(factor(x), factor(x, rev(unique(x))))$p.value, 1)
  expect_equal(energy(x, iconv(x, "UTF-8", "latin1"))$p.value, 1)
  expect_true(energy(x, replace(x, 1:25, "only in y"))$rejected)
  expect_true(energy(rep(TRUE, 20), rep(FALSE, 20))$rejected)
  expect_equal(energy(c(x, ""), addNA(factor(c(x, NA))))$columns$missing, 2)
})

test_that("dates, times and durations are numbers in fixed units", {
  set.seed(1)
  x <- sample(300, 40)
  y <- sample(300, 40)
  expected <- energy(x, y)$p.value
  noon <- as.POSIXct("2024-01-01 12:00", "UTC")
  expect_equal(energy(as.Date(noon) + x, as.Date(noon) + y)$p.value, expected)
  expect_equal(energy(noon + x, as.POSIXlt(noon + y, "Asia/Tokyo"))$p.value, expected)
  minutes <- as.difftime(x, units = "mins")
  expect_equal(energy(minutes, as.difftime(60 * y, units = "secs"))$p.value, expected)
  expect_s3_class(two_sample_test(noon + x, noon + y, "ume")$locations$point$V1, "POSIXct")
  midnight <- noon - 12 * 3600
  expect_equal(energy(as.Date(noon) + x, midnight + 86400 * y)$p.value, expected)
  expect_refusal(energy(minutes, noon + y), "y: column 1: it holds dates or times, where durations")
})

test_that("missing cells count, and constants and identifiers are named", {
  set.seed(1)
  x <- data.frame(size = rnorm(100), fixed = 7, id = paste("x", 1:100), empty = NA)
  y <- data.frame(size = rnorm(100), fixed = 7, id = paste("y", 1:100), empty = NA_character_)
  y$size[1:30] <- NA
  result <- two_sample_test(x, y)
  expect_true(result$rejected)
  expect_equal(result$columns$reading, c("numeric", "constant", "identifier", "constant"))
  expect_equal(result$columns$missing, c(30, 0, 0, 200))
  expect_equal(result$columns$kind[1], "missingness")
  expect_output(print(result), "as constant: fixed, empty.*as identifiers: id")
})

test_that("the ends of the p-value's range are right", {
  apart <- energy(0:9, 100:109, resamples = 99)
  expect_equal(c(apart$p.value, apart$at_floor), c(0.01, TRUE))
  expect_equal(two_sample_test(rep(3, 20), rep(3, 20))$p.value, 1)
  expect_true(two_sample_test(rep(3, 20), rep(4, 20))$rejected)
  expect_match(energy(1:2, 3:4)$notes, "too few rows")
  set.seed(1)
  expect_true(energy(1e300 * rnorm(50), 1e300 * rnorm(50, 2))$rejected)
})

test_that("bad cells are placed as R counts", {
  set.seed(1)
  x <- normal(30)
  y <- replace(x, cbind(3, 2), Inf)
  error <- expect_refusal(energy(x, y), 'y: row 3, column "b": the value is infinite')
  expect_equal(error[c("argument", "row", "column")], list(argument = "y", row = 3, column = 2))
  expect_equal(expect_refusal(energy(x, y[, 2:1]), 'y: row 3, column "b"')$column, 1)
  expect_refusal(independence_test(y, x), 'x: row 3, column "b"')
  expect_refusal(gof_test(x, y), "scores, row 3, column 2")
  expect_refusal(gof_test(replace(x, 5, NA), function(row) -row), 'sample: row 5, column "a"')
})

test_that("tables that cannot be compared are refused", {
  set.seed(1)
  x <- normal(30)
  expect_refusal(energy(x, normal(30, 3)), 'only y has "c"')
  expect_refusal(energy(x, unname(normal(30, 3))), "x has 2 columns and y has 3")
  expect_refusal(energy(x[0, ], x), "there are 0")
  expect_refusal(energy(data.frame(), data.frame()), "0 columns")
  expect_refusal(energy(1:30, letters), "holds categories, where numbers")
  expect_refusal(independence_test(x, 1:29), "x has 30 rows and y has 29")
  for (bad in list(NULL, list(1, 2), sum, array(0, 2:4), 1i + 1:9, as.raw(1:9))) {
    expect_refusal(energy(bad, 1:9), "x: ")
  }
  expect_refusal(energy(data.frame(a = I(x)), 1:9), 'x: column "a": each cell has the type matrix')
})

test_that("no value of any option crashes, and none is ignored", {
  set.seed(1)
  x <- normal(30)
  hostile <- list(NA, NaN, -1, -Inf, "text", list(), numeric(), c(NA, 1), 1i, globalenv())
  names <- c(
    "alpha", "resamples", "seed", "threads", "memory_limit", "scale", "null", "kernel", "image",
    "instruction_set", "bandwidth", "y_bandwidth", "locations", "random_locations", "ridge",
    "training_share", "refit", "hidden", "epochs", "batch", "learning_rate", "block_length",
    "interleaving", "clusters", "progress", "columns", "exclude", "categorical", "letter_case"
  )
  for (name in names) {
    for (value in hostile) {
      arguments <- c(list(x, x, "energy"), setNames(list(value), name))
      expect_error(do.call(two_sample_test, arguments), class = "samedist_error")
    }
  }
  expect_refusal(energy(x, x, resample = 9), "resample: there is no such option")
  expect_refusal(energy(x, x, resamples = 2^53), "resamples: must be from 1 to")
  expect_refusal(energy(x, x, bandwidth = 1), "take it")
  expect_refusal(two_sample_test(x, x, "ksd"), "not a two-sample method")
  expect_refusal(two_sample_test(x, x, NA_character_), "no method of this name")
})

test_that("columns are chosen and typed by name or number", {
  x <- data.frame(size = 1:20, `code, old` = 1:4, sex = c("Male", "male"), check.names = FALSE)
  x$notes <- as.list(1:20)
  read <- function(...) energy(x, x, ...)$columns
  expect_refusal(read(), 'x: column "notes": each cell has the type list')
  expect_equal(read(columns = c("code, old", "size"))$column, c("code, old", "size"))
  expect_equal(read(exclude = 3:4, categorical = "code, old")$levels, c(0, 4))
  expect_equal(read(columns = "sex")$reading, "constant")
  expect_equal(read(columns = "sex", letter_case = "keep")$levels, 2)
})

test_that("a formula picks groups and columns, and keeps the data's row numbers", {
  pair <- c("virginica", "versicolor")
  expected <- energy(iris[101:150, 1:4], iris[51:100, 1:4])
  result <- energy(. ~ Species, iris, pair)
  expect_same_test(result, expected)
  expect_equal(result$rows$row, c(101:150, 51:100))
  expect_equal(levels(result$rows$sample), pair)
  expect_equal(energy(. - Sepal.Width ~ Species, iris, pair)$columns$column, names(iris)[-c(2, 5)])
  expect_equal(energy(cbind(mpg, factor(cyl)) ~ am, mtcars)$columns$levels, c(0, 3))
  expect_equal(levels(energy(mpg ~ am, mtcars)$rows$sample), c("0", "1"))
  both <- as.matrix(mtcars[c("mpg", "wt")])
  expect_same_test(energy(both ~ mtcars[[9]]), energy(cbind(mpg, wt) ~ am, mtcars))
  gap <- with(mtcars, split(mpg - wt, am))
  expect_same_test(energy(mpg - wt ~ am, mtcars), energy(gap[[1]], gap[[2]]))

  expect_refusal(energy(. ~ Species, iris, c("setosa", "x")), '"setosa", "versicolor", "virginica"')
  expect_refusal(energy(mpg ~ am + vs, mtcars), "formula: ")
  broken <- iris[5:1]
  broken[77, "Petal.Length"] <- Inf
  error <- expect_refusal(energy(. ~ Species, broken, pair), 'data: row 77, column "Petal.Length"')
  expect_equal(c(error$row, error$column), c(77, 3))
})

test_that("a formula's clusters follow its rows", {
  chicks <- as.data.frame(ChickWeight)[c("weight", "Diet", "Chick")]
  x <- chicks[chicks$Diet == 3, ]
  y <- chicks[chicks$Diet == 1, ]
  expected <- energy(x$weight, y$weight, clusters = c(as.character(x$Chick), as.character(y$Chick)))
  expect_same_test(energy(. ~ Diet, chicks, c(3, 1), clusters = "Chick"), expected)
  expect_same_test(energy(weight ~ Diet, chicks, c(3, 1), clusters = chicks$Chick), expected)
})

test_that("scores are matched by name as columns are, or else by position", {
  set.seed(1)
  x <- data.frame(a = rnorm(60), b = rnorm(60, 0, 3))
  statistic <- function(scores) gof_test(x, scores, method = "ksd", seed = 1)$statistic
  expected <- statistic(cbind(-x$a, -x$b / 9))
  expect_equal(statistic(data.frame(B = -x$b / 9, A = -x$a)), expected)
  expect_equal(statistic(data.frame(grad_a = -x$a, grad_b = -x$b / 9)), expected)
})
