# What saved/make.R saved with version 0.1.0.
skip_if_not_installed("hms")
skip_if_not_installed("units")
saved <- readRDS(test_path("saved", "0.1.0.rds"))

test_that("a saved monitor goes on as it would have", {
  after <- watch(saved$monitor, saved$stream)
  expect_equal(after$scores, saved$watched$scores, tolerance = 1e-4)
  expect_equal(after$alarms[c("row", "score", "moved")], saved$watched$alarms, tolerance = 1e-4)
  expect_output(print(saved$monitor), "After 10 rows")
  expect_refusal(accept_change(after), "calibrate again")
  expect_output(print(after), "After 70 rows")
})

test_that("a saved result predicts and prints", {
  expect_equal(predict(saved$result, saved$stream), saved$predicted, tolerance = 1e-4)
  expect_output(print(saved$result), paste0("p-value = .*", saved$result$verdict))
  expect_output(print(summary(saved$result)), "Locations")
  expect_equal(as.data.frame(saved$result)$distance, NA_real_)
  grDevices::pdf(NULL)
  on.exit(grDevices::dev.off())
  expect_identical(plot(saved$result), saved$result)
})
