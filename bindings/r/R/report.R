# Printing and plotting a result.

print.samedist_test <- function(x, ...) {
  if (is.null(x[["report"]])) {
    # A saved result may have no report.
    NextMethod()
    writeLines(c(x$verdict, x$notes))
  } else {
    cat(x$report)
  }
  invisible(x)
}

# With the report, so many rows of each table fill a screen.
summary_rows <- 5

summary.samedist_test <- function(object, ...) {
  informative <- function(column) !all(is.na(column) | column %in% 0)
  columns <- object$columns[order(object$columns$p.value), names(object$columns) != "kind"]
  tables <- list(
    Columns = Filter(informative, columns),
    Pairs = Filter(informative, object$pairs[names(object$pairs) != "kind"]),
    `Parts of the test` = object$parts[c("part", "p.value")],
    Locations = object$locations[c("score", "witness", "meaning")]
  )
  structure(list(test = object, tables = Filter(NROW, tables)), class = "summary.samedist_test")
}

print.summary.samedist_test <- function(x, digits = 3, ...) {
  print(x$test, ...)
  for (title in names(x$tables)) {
    table <- x$tables[[title]]
    cut <- if (nrow(table) > summary_rows) sprintf(" (%d of %d)", summary_rows, nrow(table))
    cat("\n", title, cut, ":\n", sep = "")
    print(utils::head(table, summary_rows), digits = digits, row.names = FALSE, right = FALSE)
  }
  invisible(x)
}

plot.samedist_test <- function(x, which = c("null", "witness"), ...) {
  which <- match.arg(which, several.ok = TRUE)
  if (length(x$null_distribution) == 0) which <- setdiff(which, "null")
  if (length(which) == 0) refuse("x", "this result has no resampled null distribution")
  if (length(which) > 1) {
    before <- graphics::par(mfrow = c(1, 2))
    on.exit(graphics::par(before))
  }
  colours <- grDevices::palette.colors(palette = "Okabe-Ito")[c("blue", "vermillion")]
  if ("null" %in% which) plot_null(x, colours[2], ...)
  if ("witness" %in% which) plot_witness(x$rows, colours, ...)
  invisible(x)
}

# The caller's graphical parameters take the place of ours.
draw <- function(ours, ...) do.call(plot, utils::modifyList(ours, list(...)))

plot_null <- function(x, colour, ...) {
  counts <- graphics::hist(x$null_distribution, breaks = 30, plot = FALSE)
  draw(list(
    x = counts, xlim = range(counts$breaks, x$statistic), ylim = c(0, 1.3 * max(counts$counts)),
    col = "grey75", border = "white", xlab = names(x$statistic), ylab = "resamples",
    main = sprintf("Null distribution (p = %s)", format(x$p.value, digits = 2))
  ), ...)
  graphics::abline(v = c(x$statistic, x$threshold), col = c(colour, "black"), lwd = 2:1, lty = 1:2)
  graphics::legend(
    "top", c("observed", "threshold"),
    col = c(colour, "black"), lwd = 2:1, lty = 1:2, bg = "white", box.col = NA
  )
}

plot_witness <- function(rows, colours, ...) {
  # Rows that were trained on would overstate the difference.
  rows <- rows[rows$tested, ]
  side <- if (is.null(rows[["sample"]])) 1 else as.integer(rows$sample)
  span <- range(rows$witness)
  draw(list(
    x = rows$row, y = rows$witness, col = colours[side], pch = c(16, 2)[side], xlab = "row",
    ylab = "witness", ylim = span + c(0, 0.2 * diff(span)), main = "Witness at the tested rows"
  ), ...)
  if (!is.null(rows[["sample"]])) {
    graphics::legend("top", levels(rows$sample), col = colours, pch = c(16, 2), ncol = 2, bty = "n")
  }
}
