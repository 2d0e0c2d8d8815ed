# Writes 0.1.0.rds, when run in this folder with version 0.1.0 of the package.
library(samedist)
set.seed(1)
rows <- function(count, shift = 0) {
  data.frame(
    size = round(rnorm(count, shift), 2),
    kind = sample(c("p", "P", "q"), count, TRUE),
    passed = runif(count) < 0.5,
    day = as.Date("2024-01-01") + sample(300, count, TRUE) + 200 * shift,
    stamp = as.POSIXct("2024-01-01", "UTC") + sample(1e6, count),
    wait = as.difftime(sample(90, count, TRUE), units = "mins"),
    clock = hms::hms(sample(86399, count)),
    way = units::set_units(sample(50, count, TRUE), "km")
  )
}
stream <- rbind(rows(20), rows(40, 3))
monitor <- watch(calibrate_monitor(rows(1000), run_length = 500), rows(10))
result <- two_sample_test(rows(40), rows(40, 1), "ume")
saveRDS(compress = "xz", file = "0.1.0.rds", list(
  stream = stream, monitor = monitor, watched = watch(monitor, stream)[c("scores", "alarms")],
  result = result, predicted = predict(result, stream)
))
