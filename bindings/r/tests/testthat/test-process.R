test_that("set.seed decides the result, whatever the number of threads", {
  run <- function(state, ...) {
    set.seed(state)
    two_sample_test(len ~ supp, ToothGrowth, ...)
  }
  expect_identical(run(1), run(1, threads = 2))
  expect_false(identical(run(1)$null_distribution, run(2)$null_distribution))
  expect_identical(run(3, seed = run(1)$seed), run(1))
})

test_that("results survive saveRDS, and come back from forked workers", {
  set.seed(1)
  x <- normal(400)
  run <- function(seed) two_sample_test(x, x + 0.2, "mmd", seed = seed, threads = 2)
  expected <- lapply(1:2, run)
  expect_identical(parallel::mclapply(1:2, run, mc.cores = 2), expected)
  file <- tempfile()
  saveRDS(expected[[1]], file)
  expect_identical(predict(readRDS(file), x), predict(expected[[1]], x))
})

test_that("a user's error arrives intact", {
  mine <- errorCondition("mine", class = "my_error", detail = 7)
  x <- seq_len(50)
  expect_identical(tryCatch(gof_test(x, function(row) stop(mine)), my_error = identity), mine)
  fail <- function(...) stop(mine)
  expect_identical(tryCatch(energy(x, x, progress = fail), my_error = identity), mine)
  expect_identical(tryCatch(calibrate_monitor(1:5000, progress = fail), my_error = identity), mine)
})

interrupted <- function(x) {
  press <- function(stage, ...) {
    if (stage == "training") tools::pskill(Sys.getpid(), tools::SIGINT)
  }
  tryCatch(
    samedist::two_sample_test(x, x, "logit", epochs = 1e4, progress = press),
    interrupt = function(condition) "interrupted"
  )
}

test_that("Ctrl-C stops long work and frees its memory", {
  skip_if_not(file.exists("/proc/self/statm"))
  set.seed(1)
  x <- normal(20000, 26)
  expect_equal(interrupted(x), "interrupted")

  # Unless told otherwise, glibc keeps large buffers that were freed, which looks like a leak.
  growth <- output_of(env = "MALLOC_MMAP_THRESHOLD_=65536", bquote({
    interrupted <- .(interrupted)
    resident_bytes <- function() 4096 * scan("/proc/self/statm", quiet = TRUE)[2]
    x <- matrix(rnorm(.(length(x))), .(nrow(x)))
    interrupted(x)
    before <- resident_bytes()
    for (turn in 1:20) interrupted(x)
    cat(resident_bytes() - before)
  }))
  # Each call holds both samples as floats, so leaking would add twenty times this.
  expect_lt(as.double(growth), 5 * (2 * 4 * length(x)))
})
