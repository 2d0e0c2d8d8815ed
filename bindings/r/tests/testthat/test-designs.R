test_that("a formula, a list and chains give one test of many groups, which names the odd one", {
  set.seed(1)
  samples <- list(north = normal(80), east = normal(80), south = normal(80), west = normal(80))
  samples$south[, "b"] <- samples$south[, "b"] + 2
  result <- two_sample_test(samples, seed = 1)
  expect_equal(result$groups$name, names(samples))
  expect_equal(result$groups$rows, rep(80, 4))
  expect_equal(result$effective_rows, result$groups$effective_rows)
  expect_equal(which.min(result$groups$p.value), 3)
  expect_equal(result$groups$columns[[3]][1], "b")
  expect_true("south b location" %in% with(result$standouts, paste(group, column, kind)))
  expect_equal(result$columns$group[2], "south")
  expect_equal(result$distance_column, "b")
  expect_true("south" %in% result$distance_groups)
  expect_equal(as.vector(table(result$rows$sample)), rep(80, 4))
  expect_output(print(summary(result)), "Groups:.*south")
  expect_refusal(telling_rows(result), "no witness")
  expect_refusal(predict(result), "no witness")

  expected <- energy(samples)
  table <- data.frame(do.call(rbind, samples), site = gl(4, 80, labels = names(samples)))
  expect_equal(energy(. ~ site, table)$statistic, expected$statistic)
  expect_equal(energy(. ~ site, table)$groups$name, names(samples))
  expect_equal(energy(. ~ site, table, names(samples)[4:2])$groups$name, names(samples)[4:2])

  draws <- aperm(simplify2array(samples), c(1, 3, 2))
  coda <- lapply(samples, structure, mcpar = c(1, 80, 1), class = "mcmc")
  posterior <- lapply(samples, function(chain) as.list(as.data.frame(chain)))
  forms <- list(
    draws, structure(draws, class = c("draws_array", "draws", "array")),
    structure(coda, class = "mcmc.list"), structure(posterior, class = c("draws_list", "list"))
  )
  for (chains in forms) {
    found <- energy(chains)
    expect_same_test(found, expected)
    expect_equal(found$groups$name, paste("chain", 1:4))
    expect_equal(found$columns$column, c("a", "b"))
  }
  expect_equal(energy(draws[, , "b", drop = FALSE])$distance, expected$distance)
})

test_that("the energy statistic of many groups is that of the package energy", {
  skip_if_not_installed("energy")
  theirs <- energy::eqdist.e(as.matrix(iris[1:4]), c(50, 50, 50))
  ours <- energy(. ~ Species, iris, scale = "none", block_length = 1)
  expect_equal(unname(ours$statistic), unname(theirs), tolerance = 1e-4)
})

test_that("what does not hold several samples is refused, and an error names its sample", {
  expect_refusal(energy(list(1:9)), "x: two samples are needed, but it holds 1")
  expect_refusal(energy(array(0, c(9, 1, 2))), "it holds 1")
  expect_refusal(energy(iris), "y: it is missing")
  expect_refusal(energy(list(1:9, 1:9, sum)), "sample 3: must be a vector")
  expect_refusal(energy(list(a = 1:9, b = 1:9, c = c(1:4, Inf))), "c: row 5")
})

test_that("the drugs of `sleep` differ once its rows are paired", {
  by_drug <- split(sleep$extra, sleep$group)
  expect_false(two_sample_test(extra ~ group, sleep, seed = 1)$rejected)
  mixed <- sleep[c(1:10, 20:11), ]
  results <- list(
    two_sample_test(extra ~ group, sleep, paired = TRUE, seed = 1),
    two_sample_test(. ~ group, mixed, pairs = "ID", seed = 1),
    two_sample_test(extra ~ group, mixed, pairs = mixed$ID, seed = 1),
    two_sample_test(by_drug[[1]], rev(by_drug[[2]]), pairs = c(1:10, 10:1), seed = 1)
  )
  for (result in results) {
    expect_true(result$rejected)
    expect_equal(result$design$pairs, 10)
    expect_equal(nrow(result$columns), 1)
  }
  expect_refusal(energy(1:3, 4:6, pairs = c(1:3, 1, NA, 3)), "pairs: row 5, column 1: the label is")
})

# Wages follow education alone, and more of the later rows have a degree.
survey <- function(rows = 400) {
  year <- sample(c(1, 2), rows, TRUE)
  degree <- runif(rows) < c(0.25, 0.75)[year]
  data.frame(
    year,
    education = ifelse(degree, "degree", "school"), wage = rnorm(rows, 3 * degree),
    weight = ifelse(degree == (year == 2), 1, 3)
  )
}

test_that("given columns and weights come as names or as data, and follow their rows", {
  set.seed(1)
  table <- survey()
  stacked <- table[order(table$year), ]
  years <- split(stacked, stacked$year)
  wages <- split(stacked$wage, stacked$year)
  test <- function(...) energy(..., alpha = 0.001, block_length = 1)
  expect_true(test(wages)$rejected)

  given <- list(
    test(wage ~ year, table, given = "education"),
    test(. - weight ~ year, table, given = table["education"]),
    test(wage ~ year, table, given = table$education),
    test(years[[1]][2:3], years[[2]][2:3], given = "education"),
    test(wages, given = stacked$education),
    test(wages, given = stacked["education"])
  )
  for (result in given) {
    expect_false(result$rejected)
    expect_equal(result$design[c("strata", "matched")], list(strata = 2, matched = FALSE))
    expect_equal(result$rows$weight, given[[1]]$rows$weight)
    expect_equal(result$distance, given[[1]]$distance)
  }

  weighted <- list(
    test(. - education ~ year, table, weights = "weight"),
    test(wage ~ year, table, weights = table$weight),
    test(years[[1]][3:4], years[[2]][3:4], weights = "weight"),
    test(wages, weights = as.integer(stacked$weight))
  )
  for (result in weighted) {
    expect_false(result$rejected)
    expect_true(result$design$weighted)
    expect_equal(result$statistic, weighted[[1]]$statistic)
    scale <- result$rows$weight / stacked$weight
    expect_equal(scale, ave(scale, stacked$year), tolerance = 1e-5)
  }
})

test_that("a test of independence takes given columns and weights", {
  set.seed(1)
  table <- survey()
  test <- function(x, ...) independence_test(x, table$year, alpha = 0.001, ...)
  expect_true(test(table$wage)$rejected)
  expect_false(test(table$wage, given = table$education)$rejected)
  expect_equal(test(table[c("wage", "education")], given = "education")$design$strata, 2)
  expect_false(test(table$wage, weights = table$weight)$rejected)
})

test_that("a bad design is refused at its place", {
  set.seed(1)
  table <- survey(40)
  table$weight[7] <- -1
  error <- expect_refusal(energy(wage ~ year, table, weights = "weight"), 'row 7, column "weight"')
  expect_equal(c(error$row, error$column), c(7, 4))
  expect_refusal(energy(1:5, 1:5, weights = c(1:7, NA, 1, 1)), "weights, row 8")
  expect_refusal(energy(1:5, 1:5, weights = 1:9), "weights")
  expect_refusal(energy(1:5, 1:5, weights = numeric()), "weights: must have an entry for each row")
  expect_refusal(energy(1:5, 1:5, weights = gl(2, 5)), "weights: must be a number for each row")
  expect_refusal(energy(wage ~ year, table, weights = gl(2, 20)), "weights: must be a number")
  expect_refusal(energy(wage ~ year, table, given = "age"), "given: there is no variable 'age'")
  expect_refusal(energy(wage ~ year, table, given = 1:3), "given: must have an entry for each row")
  expect_refusal(energy(wage ~ year, table, pairs = table[1:2]), "pairs: must be one column")
  expect_refusal(energy(1:5, 1:5, tolerance = 1), "tolerance")
})

test_that("the distance is Kolmogorov and Smirnov's, and a tolerance has three answers", {
  set.seed(1)
  x <- rnorm(300)
  y <- rnorm(300, 1)
  plain <- two_sample_test(x, y)
  expect_equal(plain$distance, unname(ks.test(x, y)$statistic), tolerance = 1e-6)
  expect_equal(plain$columns$distance, plain$distance)
  expect_equal(findInterval(plain$distance, plain$distance_interval), 1)
  expect_null(plain$within_tolerance)

  tolerances <- c(0.8, 0.05, plain$distance + 0.02)
  results <- lapply(tolerances, function(tolerance) two_sample_test(x, y, tolerance = tolerance))
  expect_equal(sapply(results, `[[`, "within_tolerance"), c(TRUE, FALSE, NA))
  expect_equal(sapply(results, `[[`, "check"), c("passed", "failed", "failed"))
  expect_gt(results[[3]]$rows_to_decide, 600)
  expect_null(independence_test(x, y)$distance)
})

test_that("every design plots, and refuses a panel that it lacks", {
  set.seed(1)
  grDevices::pdf(NULL)
  on.exit(grDevices::dev.off())
  table <- survey(100)
  many <- two_sample_test(. ~ Species, iris)
  results <- list(
    many, energy(wage ~ year, table, given = "education"),
    energy(wage ~ year, table, weights = "weight", tolerance = 0.2),
    two_sample_test(rep(1, 20), rep(1, 20), tolerance = 0.5)
  )
  for (result in results) expect_identical(plot(result), result)
  plot(results[[3]], "distance", xaxs = "i")
  expect_equal(graphics::par("usr")[1:2], c(0, max(0.2, results[[3]]$distance_interval)))
  expect_refusal(plot(many, "witness"), "this result has no witness")
})
