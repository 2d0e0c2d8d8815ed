set.seed(1)
rows <- function(count) data.frame(normal(count), kind = sample(c("p", "q"), count, TRUE))
monitor <- calibrate_monitor(rows(3000), run_length = 1e6)
stream <- rows(400)
stream$b[201:400] <- stream$b[201:400] + 10

test_that("a change raises an alarm that names its column", {
  after <- watch(monitor, stream)
  expect_equal(after$alarms[-2], data.frame(row = 205, moved = "b: higher", new = "b"))
  expect_equal(after$scores[205], after$alarms$score)
  expect_output(print(after), "After 400 rows: the stream has changed")
  expect_equal(monitor$rows, 0)
})

test_that("a dead column raises a further alarm, and both columns recover", {
  changed <- watch(monitor, stream)
  dead <- watch(changed, transform(stream[201:300, ], a = NA))
  expect_equal(dead$alarms$new, "a")
  expect_setequal(strsplit(dead$alarms$moved, "; ")[[1]], c("a: dead", "b: higher"))
  back <- watch(dead, rows(800))
  expect_setequal(back$recoveries$column, c("a", "b"))
  expect_true(all(back$recoveries$row > 500) && !back$changed && nrow(back$alarms) == 0)
  expect_output(print(back), "Recoveries in the last call")
})

test_that("an accepted change is the new normal", {
  accepted <- accept_change(watch(monitor, stream[1:250, ]))
  expect_false(accepted$changed)
  later <- watch(accepted, rbind(stream[251:400, ], rows(20)))
  expect_equal(later$alarms[c("row", "moved")], data.frame(row = 405, moved = "b: lower"))
})

test_that("only the end of a stream raises an alarm that is waiting", {
  waiting <- watch(monitor, stream[1:202, ])
  expect_equal(nrow(waiting$alarms), 0)
  expect_equal(watch(monitor, stream[1:202, ], final = TRUE)$alarms$row, 202)
  expect_equal(watch(waiting, final = TRUE)$alarms$new, "b")
  expect_refusal(watch(waiting, final = NA), "final: must be TRUE or FALSE")
})

test_that("a monitor prints what it learned from the rows that it kept", {
  wave <- data.frame(wave = as.integer(1000 * sin(2 * pi * (1:1500) / 150) + rnorm(1500, 0, 50)))
  expect_output(print(calibrate_monitor(wave)), "wave: .*a cycle of 1(49|50)")
  expect_false(any(grepl("cycle", capture.output(calibrate_monitor(wave, kept_rows = 100)))))
  expect_output(print(monitor), "\nb: steady.*\nkind: labels")
})

test_that("the plot spans the rows last watched, and their scores", {
  grDevices::pdf(NULL)
  on.exit(grDevices::dev.off())
  after <- watch(watch(monitor, stream[1:100, ]), stream[101:400, ])
  plot(after, xaxs = "i")
  expect_equal(graphics::par("usr")[1:2], c(101, 400))
  expect_gt(10^graphics::par("usr")[4], max(after$scores))
  expect_refusal(plot(monitor), "took no rows")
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
  stream$a[350] <- Inf
  expect_refusal(watch(monitor, stream[3:1]), "rows, row 350, column 3")
  expect_refusal(watch(monitor, stream[1:2]), 'missing: "kind"')
  expect_refusal(calibrate_monitor(stream, alpha = 0.1), "alpha: there is no such option")
  monitor$model <- monitor$model[1:64]
  expect_error(watch(monitor, stream), class = "samedist_error")
  monitor$model <- "text"
  expect_error(watch(monitor, stream))
})
