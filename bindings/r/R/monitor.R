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
  no_rows <- list(cells = matrix(0, 0, length(schema$kinds)))
  advance(structure(monitor, class = "samedist_monitor"), no_rows)
}

watch <- function(monitor, rows) {
  if (!inherits(monitor, "samedist_monitor")) refuse("monitor", "must be from calibrate_monitor")
  advance(monitor, conformed(rows, "rows", monitor$schema))
}

advance <- function(monitor, table) {
  names <- column_names(monitor$schema)
  total <- NROW(table$cells)
  scores <- numeric(total)
  alarms <- list(row = numeric(), score = numeric(), moved = character())
  done <- 0
  repeat {
    table$skipped <- done
    state <- monitor[["state"]]
    step <- checked(.Call(c_watch, monitor$model, state, table$cells, done), list(rows = table))
    monitor$state <- step$state
    scores[done + seq_along(step$scores)] <- step$scores
    done <- done + length(step$scores)
    if (step$alarm) {
      words <- sprintf("%s: %s", names[step$moved_column], step$moved_text)
      moved <- paste(words[order(-abs(step$moved_size))], collapse = "; ")
      alarms <- Map(c, alarms, list(step$rows, step$score, moved))
    }
    if (done == total) break
  }
  now <- c("rows", "score", "changed", "threshold", "run_length")
  monitor[c(now, "scores", "alarms")] <- c(step[now], list(scores, as_frame(alarms)))
  monitor
}

print.samedist_monitor <- function(x, digits = 3, ...) {
  cat(sprintf(
    "Monitor of %d columns, set for a false alarm in about %.0f rows\n",
    length(x$schema$kinds), x$run_length
  ))
  writeLines(sprintf("Left out: %s (%s)", x$left_out$column, x$left_out$reason))
  cat(sprintf(
    "After %.0f rows: %s (score %s, threshold %s)\n", x$rows,
    if (x$changed) "the stream has changed" else "no lasting change found",
    format(x$score, digits = digits), format(x$threshold, digits = digits)
  ))
  if (nrow(x$alarms) > 0) {
    cat("Alarms in the last call:\n")
    print(x$alarms, digits = digits, row.names = FALSE, right = FALSE)
  }
  invisible(x)
}
