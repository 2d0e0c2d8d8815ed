# Printing and plotting a result.

# The lines that follow R's usual report.
conclusions <- function(x) {
  columns <- x$columns
  names <- encodeString(columns$column)
  changed <- order(columns$p.value)[seq_len(sum(!is.na(columns$change)))]
  left_out <- columns$reading %in% c("constant", "identifier")
  listed <- function(label, items) {
    more <- if (length(items) > 10) sprintf("and %d more", length(items) - 10)
    if (length(items) > 0) paste0(label, paste(c(utils::head(items, 10), more), collapse = "; "))
  }
  seen <- x$observations
  about_columns <- function(text) {
    about <- seen$column[seen$text == text & !is.na(seen$column)]
    paste(c(text, listed("Columns: ", encodeString(about))), collapse = " ")
  }
  c(
    sprintf("At level %s: %s.", format(x$alpha), x$verdict),
    if (x$at_floor) "The p-value is the smallest that these rows and resamples can give.",
    listed("Changed: ", sprintf("%s, %s", names[changed], columns$change[changed])),
    listed("Left out: ", sprintf("%s (%s)", names[left_out], columns$reading[left_out])),
    listed("Missing cells: ", sprintf("%s, %.0f", names, columns$missing)[columns$missing > 0]),
    if (sum(x$effective_rows) < nrow(x$rows)) {
      worth <- paste(round(x$effective_rows), collapse = " and ")
      sprintf("Worth about %s independent rows.", worth)
    },
    vapply(unique(seen$text), about_columns, "", USE.NAMES = FALSE),
    x$notes
  )
}

print.samedist_test <- function(x, ...) {
  NextMethod()
  writeLines(strwrap(conclusions(x), exdent = 2))
  invisible(x)
}

summary.samedist_test <- function(object, ...) {
  informative <- function(column) !all(is.na(column) | column %in% 0)
  tables <- list(
    Columns = Filter(informative, object$columns[names(object$columns) != "kind"]),
    `Parts of the test` = object$parts,
    `Locations, best first` = object$locations,
    `Most telling rows` = telling_rows(object, 3)
  )
  structure(list(test = object, tables = Filter(NROW, tables)), class = "summary.samedist_test")
}

print.summary.samedist_test <- function(x, digits = 3, ...) {
  print(x$test, ...)
  if (!is.null(x$test$total_variation)) {
    cat("Total variation distance: at least", format(x$test$total_variation, digits = digits), "\n")
  }
  for (title in names(x$tables)) {
    cat("\n", title, ":\n", sep = "")
    print(x$tables[[title]], digits = digits, row.names = FALSE, right = FALSE)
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
