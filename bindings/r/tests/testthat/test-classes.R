# Columns of other packages' classes, made by those packages.

test_that("timestamps and keys are left out and named, unless they are asked for", {
  set.seed(1)
  start <- as.POSIXct("2024-01-01", "UTC")
  log <- data.frame(
    size = rnorm(120), stamp = start + 60 * 1:120, day = as.Date(start) + 1:120, id = 1:120
  )
  x <- log[1:60, ]
  y <- log[61:120, ]
  result <- energy(x, y)
  expect_same_test(result, energy(x$size, y$size))
  expect_equal(result$left_out$column, c("stamp", "day", "id"))
  expect_output(print(result), "stamp")
  expect_true(energy(x, y, columns = c("size", "stamp"))$rejected)

  log$half <- rep(c("early", "late"), each = 60)
  used <- function(formula, ...) energy(formula, log, ...)$columns$column
  expect_equal(used(. ~ half), "size")
  expect_equal(used(cbind(size, day) ~ half), c("size", "day"))
  expect_equal(used(cbind(size, day) ~ half, exclude = "size"), "day")
  expect_equal(used(. + stamp ~ half), c("size", "stamp"))
  expect_equal(used(. ~ half, columns = "id"), "id")
})

test_that("an hms is a time of day", {
  skip_if_not_installed("hms")
  set.seed(1)
  seconds <- sample(86399, 80)
  log <- data.frame(size = rnorm(80), meal = hms::hms(seconds), time = hms::hms(600 * 1:80))
  result <- energy(log[1:40, ], log[41:80, ])
  expect_equal(result$left_out$column, "time")
  expect_equal(result$schema$kinds, c("numbers", "times of day"))
  plain <- cbind(log$size, seconds, deparse.level = 0)
  expect_same_test(result, energy(plain[1:40, ], plain[41:80, ]))
})

test_that("units are converted, or refused", {
  skip_if_not_installed("units")
  set.seed(1)
  way <- function(values, unit) data.frame(way = units::as_units(values, unit), other = 1:2)
  metres <- 100 * sample(50, 1000, TRUE)
  in_m <- way(metres, "m")
  in_km <- way(metres / 1000, "km")
  expect_same_test(energy(in_km, in_m[2:1]), energy(in_km, in_km))
  expect_equal(energy(in_m$way, in_km$way)$p.value, 1)
  expect_refusal(energy(in_m, way(metres, "kg")), "kg")

  result <- two_sample_test(in_km[1:50, ], way(metres[1:50] + 2000, "m"), "mmd")
  expect_identical(predict(result, in_m), predict(result, in_km))
  expect_refusal(predict(result, way(metres, "s")), "km")
  monitor <- calibrate_monitor(in_km, run_length = 500)
  expect_identical(watch(monitor, in_m), watch(monitor, in_km))

  speed <- units::as_units(metres[1:50], "m/s")
  expect_equal(energy(speed, units::set_units(speed, "km/h"))$p.value, 1)
})

test_that("whatever is.na flags is missing", {
  skip_if_not_installed("haven")
  answers <- rep(c(1, 2, 3, 99), 10)
  spss <- function(values, code) haven::labelled_spss(values, c(refused = code), na_values = code)
  result <- energy(spss(answers, 99), replace(answers, answers == 99, NA))
  expect_equal(c(result$p.value, result$columns$missing), c(1, 20))
  text <- spss(as.character(answers), "99")
  expect_equal(energy(text, text)$columns$missing, 20)

  survey <- data.frame(size = 1:30, arm = spss(rep(c(1, 2, 99), 10), 99))
  expect_equal(nrow(energy(size ~ arm, survey)$rows), 20)
  expect_refusal(energy(1:20, 1:20, clusters = spss(answers, 99)), "clusters")
})

test_that("an integer64 keeps its distinctions as clusters, groups and a column", {
  skip_if_not_installed("bit64")
  set.seed(1)
  wide <- bit64::as.integer64
  large <- wide("4611686018427387904")
  size <- rnorm(80)
  unit <- rep(1:20, each = 4)
  expected <- energy(size[1:40], size[41:80], clusters = unit)
  for (clusters in list(wide(unit), large + unit)) {
    expect_same_test(energy(size[1:40], size[41:80], clusters = clusters), expected)
    table <- data.frame(size, clusters, arm = large + rep(0:1, each = 40))
    result <- energy(. ~ arm, table, clusters = "clusters")
    expect_same_test(result, expected)
    expect_equal(levels(result$rows$sample), as.character(large + 0:1))
  }

  x <- sample(100, 40)
  y <- c(NA, sample(100, 39) + 30)
  expect_same_test(energy(wide(x), y), energy(x, y))
  expect_same_test(energy(large + x, large + y), energy(x, y))
  result <- two_sample_test(large + x, large + y, "ume", seed = 1)
  expect_equal(predict(result, large + x), predict(two_sample_test(x, y, "ume", seed = 1), x))
  expect_true(all(abs(result$locations$point$V1 - large) < 1000))

  expect_true(energy(large + integer(20), large + rep(1L, 20))$rejected)
  expect_equal(energy(large + x, -large - large %/% 2L - x)$columns$missing, 0)

  log <- data.frame(size, timestamp = wide("1700000000000000000") + wide(1e9) * 1:80)
  expect_equal(energy(log[1:40, ], log[41:80, ])$left_out$column, "timestamp")

  far_apart <- c(wide(1), large, large + 1L)
  codes <- energy(far_apart[rep(1:3, c(5, 30, 5))], far_apart[rep(1:3, c(5, 5, 30))])
  expect_equal(c(codes$rejected, codes$columns$levels), c(TRUE, 3))
})
