# Small helpers for R's own values.

present <- function(values) if (!all(is.na(values))) values[!is.na(values)]

or_na <- function(value) if (is.null(value)) NA_real_ else unname(value)

# Without the checks of data.frame, which would take a good part of a quick test's time.
as_frame <- function(columns) {
  attributes(columns) <- list(
    names = names(columns), class = "data.frame", row.names = .set_row_names(length(columns[[1]]))
  )
  columns
}

a_count <- function(value, name) {
  one_number <- is.numeric(value) && length(value) == 1 && !is.na(value)
  if (!one_number || value < 0 || value > .Machine$integer.max || value != round(value)) {
    refuse(name, "must be one whole number, from 0 to ", .Machine$integer.max)
  }
  as.double(value)
}

# Under do.call the expression is the data itself, which would take long to spell out.
short_text <- function(expression) {
  if (is.name(expression)) as.character(expression) else deparse(expression, 60, nlines = 1)
}
