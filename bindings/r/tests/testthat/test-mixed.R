test_that("the mixed table gives the command's report", {
  orders <- read.csv(test_path("mixed.csv"), na.strings = c("", "NA"))
  orders$placed <- as.POSIXct(orders$placed, "UTC")
  orders$site <- factor(orders$site)
  orders$wait <- as.difftime(orders$wait, "%H:%M:%OS", units = "mins", tz = "UTC")
  orders$express <- as.logical(orders$express)
  result <- two_sample_test(. ~ arm, orders, seed = 1, instruction_set = "portable")

  # A file's first row is on its second line.
  expected <- readLines(test_path("mixed.txt"))
  listing <- grep(": lines ", expected)
  lines <- strsplit(sub(".*: lines ", "", expected[listing]), ", ")
  rows <- vapply(lines, function(numbers) toString(as.integer(numbers) - 1), "")
  expected[listing] <- paste0(sub("lines .*", "rows ", expected[listing]), rows)
  expect_identical(capture.output(print(result)), expected)

  expect_equal(telling_rows(result)$row, as.integer(unlist(lines)) - 1)
  expect_equal(result$left_out$column, c("order_id", "placed"))
})
