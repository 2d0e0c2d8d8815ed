# The monitor. It is a plain value: watch returns a new one, and a failure leaves the old unharmed.

calibrate_monitor <- function(reference, ...) {
  options <- read_options(seeded(list(...)))
  for (name in setdiff(names(options), c("settings", "progress"))) {
    refuse(name, "is not an option of the monitor")
  }
  frame <- new_frame(list(as_table(reference, "reference")), options)
  on.exit(release(frame))
  schema <- frame$schema
  model <- checked(.Call(c_calibrate, frame$pointer, options))
  monitor <- list(model = model, schema = schema, left_out = as_frame(frame$left_out))
  watch(structure(monitor, class = "samedist_monitor"))
}

watch <- function(monitor, rows, final = FALSE) {
  check_monitor(monitor)
  if (!isTRUE(final) && !isFALSE(final)) refuse("final", "must be TRUE or FALSE")
  table <- if (missing(rows)) {
    list(cells = matrix(0, 0, length(monitor$schema$kinds)))
  } else {
    conformed(rows, "rows", monitor$schema)
  }
  total <- NROW(table$cells)
  scores <- numeric(total)
  steps <- list()
  state <- monitor[["state"]]
  done <- 0
  repeat {
    table$skipped <- done
    step <- checked(.Call(c_watch, monitor$model, state, table$cells, done), list(rows = table))
    state <- step$state
    scores[done + seq_along(step$scores)] <- step$scores
    done <- done + length(step$scores)
    steps[[length(steps) + 1]] <- step[!names(step) %in% c("state", "scores")]
    if (done == total) break
  }
  if (final) {
    step <- checked(.Call(c_end_stream, monitor$model, state))
    steps[[length(steps) + 1]] <- step
  }
  names <- column_names(monitor$schema)
  monitor <- after_step(monitor, step)
  monitor$scores <- scores
  monitor$alarms <- alarms_of(Filter(function(step) step$alarm, steps), names)
  monitor$recoveries <- recoveries_of(steps, names)
  monitor
}

accept_change <- function(monitor) {
  check_monitor(monitor)
  after_step(monitor, checked(.Call(c_accept_change, monitor$model, monitor$state)))
}

check_monitor <- function(monitor) {
  if (!inherits(monitor, "samedist_monitor")) refuse("monitor", "must be from calibrate_monitor")
}

after_step <- function(monitor, step) {
  now <- c("state", "rows", "score", "changed", "threshold", "run_length")
  monitor[now] <- step[now]
  monitor
}

alarms_of <- function(steps, names) {
  moved <- function(step) {
    words <- sprintf("%s: %s", names[step$moved_column], step$moved_text)
    paste(words[order(-abs(step$moved_size))], collapse = "; ")
  }
  as_frame(list(
    row = vapply(steps, `[[`, 0, "rows"),
    score = vapply(steps, `[[`, 0, "score"),
    moved = vapply(steps, moved, ""),
    new = vapply(steps, function(step) paste(names[step$new_column], collapse = "; "), "")
  ))
}

recoveries_of <- function(steps, names) {
  columns <- lapply(steps, `[[`, "recovered_column")
  rows <- rep(vapply(steps, `[[`, 0, "rows"), lengths(columns))
  as_frame(list(row = rows, column = names[unlist(columns)]))
}

print.samedist_monitor <- function(x, digits = 3, ...) {
  cat(sprintf(
    "Monitor of %d columns, set for a false alarm in about %.0f rows\n",
    length(x$schema$kinds), x$run_length
  ))
  cat(checked(.Call(c_describe_monitor, x$model)))
  writeLines(sprintf("Left out: %s (%s)", x$left_out$column, x$left_out$reason))
  cat(sprintf(
    "After %.0f rows: %s (score %s, threshold %s)\n", x$rows,
    if (x$changed) "the stream has changed" else "no lasting change found",
    format(x$score, digits = digits), format(x$threshold, digits = digits)
  ))
  events <- list(Alarms = x$alarms, Recoveries = x$recoveries)
  for (kind in names(events)[vapply(events, NROW, 0) > 0]) {
    cat(kind, "in the last call:\n")
    print(events[[kind]], digits = digits, row.names = FALSE, right = FALSE)
  }
  invisible(x)
}

plot.samedist_monitor <- function(x, ...) {
  if (length(x$scores) == 0) refuse("x", "the last call of watch took no rows")
  colours <- grDevices::palette.colors(palette = "Okabe-Ito")[c("vermillion", "bluishgreen")]
  # A large change scores thousands of times the threshold, and a log scale has no room for 0.
  scores <- pmax(x$scores, x$threshold / 10)
  span <- range(scores, x$threshold, x$alarms$score)
  headroom <- (span[2] / span[1])^0.15
  draw(list(
    x = x$rows - length(scores) + seq_along(scores), y = scores, type = "l", log = "y",
    ylim = span * c(1, headroom), col = "grey35", xlab = "row", ylab = "score",
    main = "Score of the rows last watched"
  ), ...)
  graphics::abline(h = x$threshold, lty = 2)
  graphics::abline(v = x$recoveries$row, col = colours[2], lty = 3, lwd = 2)
  graphics::points(x$alarms$row, x$alarms$score, col = colours[1], pch = 16)
  graphics::legend(
    "top", c("alarm", "recovery", "threshold"),
    col = c(colours, "black"), lty = c(NA, 3, 2), lwd = c(NA, 2, 1), pch = c(16, NA, NA),
    ncol = 3, bg = "white", box.col = NA, inset = 0.01
  )
  invisible(x)
}
