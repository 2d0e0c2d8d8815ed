set.seed(1)
rows <- function(count) data.frame(normal(count), kind = sample(c("p", "q"), count, TRUE))
monitor <- calibrate_monitor(rows(3000), run_length = 3000)
stream <- rows(400)
stream$b[201:400] <- stream$b[201:400] + 3

test_that("a change raises an alarm that names its column", {
  after <- watch(monitor, stream)
  alarm <- after$alarms[after$alarms$row > 200, ][1, ]
  expect_lt(alarm$row, 230)
  expect_match(alarm$moved, "^b: ")
  expect_equal(after$scores[alarm$row], alarm$score)
  expect_output(print(after), "After 400 rows: the stream has changed")
  expect_equal(monitor$rows, 0)
})

test_that("a monitor saved at row 137 raises the same alarms", {
  file <- tempfile()
  first <- watch(monitor, stream[1:137, ])
  saveRDS(first, file)
  second <- watch(readRDS(file), stream[138:400, 3:1])
  expect_equal(rbind(first$alarms, second$alarms), watch(monitor, stream)$alarms)
})

test_that("a monitor leaves timestamps out, and says so", {
  stamped <- function(rows) cbind(stamp = .POSIXct(seq_len(nrow(rows))), rows)
  timed <- calibrate_monitor(stamped(rows(1000)), run_length = 500, exclude = "kind")
  expect_equal(watch(timed, stamped(stream)), watch(timed, stream[1:2]))
  expect_output(print(timed), "2 columns.*Left out: stamp")
})

test_that("bad rows and altered monitors are refused", {
  stream$a[350] <- NA
  expect_refusal(watch(monitor, stream[3:1]), "rows, row 350, column 3")
  expect_refusal(watch(monitor, stream[1:2]), 'missing: "kind"')
  expect_refusal(calibrate_monitor(stream, alpha = 0.1), "alpha: there is no such option")
  monitor$model <- monitor$model[1:64]
  expect_error(watch(monitor, stream), class = "samedist_error")
  monitor$model <- "text"
  expect_error(watch(monitor, stream))
})
