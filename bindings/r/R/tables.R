# From vectors, matrices and data frames to the core's tables, and from those to its frames.
#
# A schema has the `names`, `kinds`, `levels` and `units` of some columns. A table is a schema with
# a `source` to name in messages, a number of `rows`, and either each column's `values` or a matrix
# of `cells`.

# `like` is the schema that the table will be compared with.
as_table <- function(data, source, like = NULL) {
  if (inherits(data, "POSIXlt")) data <- as.POSIXct(data)
  if (!is.data.frame(data) && (is.null(data) || !is.atomic(data) || length(dim(data)) > 2)) {
    refuse(source, "must be a vector, a matrix or a data frame")
  }
  table <- list(source = source, rows = NROW(data), names = names_of(data))
  if (is_plain(data)) {
    if (!is.double(data)) storage.mode(data) <- "double"
    return(c(table, list(cells = data)))
  }
  columns <- columns_of(data)
  partners <- partners_in(like, table$names, length(columns))
  with_columns(table, Map(typed, columns, partners))
}

# Plain numbers go to the core as one matrix, and doubles where they lie.
is_plain <- function(data) is.numeric(data) && (!is.object(data) || stats::is.ts(data))

with_columns <- function(table, columns) {
  names(columns) <- NULL
  unit_of <- function(column) c(column$unit, NA_character_)[1]
  c(table, list(
    kinds = vapply(columns, `[[`, "", "kind"), levels = lapply(columns, `[[`, "levels"),
    units = vapply(columns, unit_of, ""), values = lapply(columns, `[[`, "values")
  ))
}

# The core takes a name for every column, or for none.
names_of <- function(data) {
  names <- if (length(dim(data)) == 2) colnames(data)
  if (!anyNA(names) && !anyDuplicated(names) && all(nzchar(names))) names
}

columns_of <- function(data) {
  if (is.data.frame(data)) {
    as.list(data)
  } else if (is.matrix(data)) {
    lapply(seq_len(ncol(data)), function(at) data[, at])
  } else {
    list(data)
  }
}

# Only a hint for conversions. The core matches the columns, and refuses a pair whose units differ.
partners_in <- function(like, names, count) {
  by_name <- !is.null(names) && !is.null(like$names) && max(count, length(like$names)) > 1
  positions <- if (by_name) match(names, like$names) else seq_len(count)
  kinds <- if (is.null(like[["cells"]])) like$kinds else rep("numbers", NCOL(like$cells))
  lapply(positions, function(at) {
    if (at %in% seq_along(kinds)) list(kind = kinds[at], unit = present(like$units[at]))
  })
}

# The core's view of some tables, with its `schema`, `samples` and `left_out`. Release it after use.
new_frame <- function(tables, options, side_by_side = FALSE) {
  frame <- checked(.Call(c_new_frame, tables, side_by_side, options$settings))
  # Two variables may use the same names, and then new points can go only by position.
  if (anyDuplicated(frame$schema$names)) frame$schema$names <- NULL
  frame
}

release <- function(frame) .Call(c_free_frame, frame$pointer)

# New rows for something that was fitted with `schema`: their `cells`, and the columns' `positions`.
conformed <- function(data, source, schema) {
  count <- length(schema$kinds)
  if (count > 1 && is.atomic(data) && length(data) > 0 && is.null(dim(data))) data <- t(data)
  table <- as_table(data, source, schema)
  # Scores, and some saved schemas, say nothing of units.
  if (is.null(schema$units)) table$units <- replace(table$units, table$kinds != "unreadable", NA)
  if (lies_ready(table, schema)) {
    return(list(source = source, cells = table$cells, positions = seq_len(count)))
  }
  # Saved schemas may have the kind "dates": times whose model counts days.
  in_days <- schema$kinds == "dates"
  schema$kinds[in_days] <- "times"
  found <- checked(.Call(c_conform, table, schema))
  cells <- t(found$cells)
  cells[, in_days] <- cells[, in_days] / seconds_a_day
  list(source = source, cells = cells, positions = found$positions)
}

# Whether a table's matrix needs no copy: it has just the schema's columns, in order.
lies_ready <- function(table, schema) {
  !is.null(table[["cells"]]) && NCOL(table$cells) == length(schema$kinds) &&
    all(schema$kinds == "numbers") && all(is.na(schema$units)) &&
    (is.null(table$names) || is.null(schema$names) || identical(table$names, schema$names))
}

# A data frame in the caller's own terms.
decoded <- function(cells, schema) {
  columns <- lapply(seq_along(schema$kinds), function(at) untyped(cells[, at], schema, at))
  as_frame(stats::setNames(columns, column_names(schema)))
}

column_names <- function(schema) {
  if (is.null(schema$names)) sprintf("V%d", seq_along(schema$kinds)) else schema$names
}
