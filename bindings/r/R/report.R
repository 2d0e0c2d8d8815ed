# Printing a result.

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
  groups <- object[["groups"]]
  tables <- list(
    Groups = if (NROW(groups) > 2) groups[order(groups$p.value), ],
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
