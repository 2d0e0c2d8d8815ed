# From vectors, matrices and data frames to the tables of doubles that the core takes.
#
# A table is a list with the caller's `data`, its `argument` name for errors, its column `names`
# (or NULL), and the `positions` of the columns in use. A schema has the `names`, `kinds` and
# `levels` of the columns that some tables share.

as_table <- function(data, argument) {
  if (inherits(data, "POSIXlt")) data <- as.POSIXct(data)
  if (!is.data.frame(data) && (is.null(data) || !is.atomic(data) || length(dim(data)) > 2)) {
    refuse(argument, "must be a vector, a matrix or a data frame")
  }
  list(data = data, argument = argument, names = names_of(data), positions = seq_len(NCOL(data)))
}

# Only names that tell every column apart can be matched.
names_of <- function(data) {
  names <- if (length(dim(data)) == 2) colnames(data)
  if (!anyNA(names) && !anyDuplicated(names) && all(nzchar(names))) names
}

# Plain doubles go to the core where they lie.
is_plain <- function(table) {
  is.double(table$data) && (!is.object(table$data) || stats::is.ts(table$data))
}

column_of <- function(table, at) {
  data <- table$data
  at <- table$positions[at]
  if (is.data.frame(data)) data[[at]] else if (is.matrix(data)) data[, at] else data
}

kind_of <- function(table, at) {
  values <- column_of(table, at)
  if (NCOL(values) != 1 || inherits(values, "integer64")) values <- list()
  kinds <- c(
    # A column of nothing but NA is logical, whatever it was meant to hold.
    unknown = is.logical(values) && all(is.na(values)),
    categories = is.factor(values) || is.character(values) || is.logical(values),
    dates = inherits(values, "Date"),
    times = inherits(values, "POSIXt"),
    durations = inherits(values, "difftime"),
    numbers = is.numeric(values)
  )
  if (!any(kinds)) {
    refuse(
      table$argument, "column ", table$positions[at], " has the class ",
      quoted(class(column_of(table, at))), "; use numbers, text, factors, dates or times"
    )
  }
  names(which(kinds))[1]
}

kinds_of <- function(table) {
  if (is_plain(table)) {
    return(rep("numbers", length(table$positions)))
  }
  vapply(seq_along(table$positions), kind_of, "", table = table)
}

# Empty text is a missing cell, as it is in a file.
labels_of <- function(values) {
  labels <- enc2utf8(as.character(values))
  labels[!nzchar(labels)] <- NA
  labels
}

# Categories are matched by label, and sorted in the same way in every locale.
new_schema <- function(tables) {
  kinds <- character()
  for (table in tables) {
    own <- kinds_of(table)
    open <- is.na(kinds[seq_along(own)]) | kinds[seq_along(own)] == "unknown"
    kinds[which(open)] <- own[open]
  }
  kinds[kinds == "unknown"] <- "numbers"
  levels <- vector("list", length(kinds))
  for (at in which(kinds == "categories")) {
    having <- Filter(function(table) at <= length(table$positions), tables)
    labels <- unlist(lapply(having, function(table) unique(labels_of(column_of(table, at)))))
    levels[[at]] <- sort(unique(labels), method = "radix")
  }
  list(names = tables[[1]]$names, kinds = kinds, levels = levels)
}

# Puts a table's columns in the order of `names`, if both have names. One column needs no match.
matched <- function(table, names, allow_others = FALSE) {
  if (is.null(names) || is.null(table$names) || max(length(names), length(table$names)) == 1) {
    return(table)
  }
  lacking <- setdiff(names, table$names)
  others <- if (!allow_others) setdiff(table$names, names)
  if (length(lacking) + length(others) > 0) {
    refuse(table$argument, "columns are matched by name, but it ", paste(collapse = " and ", c(
      if (length(lacking) > 0) paste("lacks", quoted(lacking)),
      if (length(others) > 0) paste("alone has", quoted(others))
    )))
  }
  table$positions <- match(names, table$names)
  table$names <- names
  table
}

# Adds `cells`, the table as doubles. A wrong number of columns is left for the core to report.
encoded <- function(table, schema) {
  kinds <- kinds_of(table)
  wanted <- schema$kinds[seq_along(kinds)]
  for (at in which(kinds != wanted & kinds != "unknown")) {
    refuse(
      table$argument, "column ", table$positions[at], " holds ", kinds[at], ", where ",
      wanted[at], " are expected"
    )
  }
  if (is_plain(table) && identical(table$positions, seq_len(NCOL(table$data)))) {
    return(c(table, list(cells = table$data)))
  }
  cells <- matrix(NA_real_, NROW(table$data), length(kinds))
  for (at in which(kinds != "unknown")) {
    cells[, at] <- as_numbers(column_of(table, at), kinds[at], schema$levels[at][[1]])
  }
  c(table, list(cells = cells))
}

# A label that the schema lacks becomes -1, which the core takes as one never seen.
as_numbers <- function(values, kind, levels) {
  switch(kind,
    categories = {
      labels <- labels_of(values)
      ifelse(is.na(labels), NA, match(labels, levels, nomatch = 0) - 1)
    },
    durations = as.double(values, units = "secs"),
    as.double(values)
  )
}

# New rows for something that was fitted with `schema`.
encoded_like <- function(data, argument, schema) {
  table <- as_table(data, argument)
  if (is.null(dim(data)) && length(schema$kinds) > 1) {
    table <- as_table(t(data), argument)
  }
  encoded(matched(table, schema$names, allow_others = TRUE), schema)
}

# The inverse of encoding: a data frame in the caller's own terms.
decoded <- function(cells, schema) {
  columns <- lapply(seq_along(schema$kinds), function(at) {
    switch(schema$kinds[at],
      categories = schema$levels[[at]][cells[, at] + 1],
      dates = .Date(cells[, at]),
      times = .POSIXct(cells[, at], "UTC"),
      durations = .difftime(cells[, at], "secs"),
      cells[, at]
    )
  })
  as_frame(stats::setNames(columns, column_names(schema)))
}

# Without the checks of data.frame, which would take a good part of a quick test's time.
as_frame <- function(columns) {
  attributes(columns) <- list(
    names = names(columns), class = "data.frame", row.names = .set_row_names(length(columns[[1]]))
  )
  columns
}

column_names <- function(schema) {
  if (is.null(schema$names)) sprintf("V%d", seq_along(schema$kinds)) else schema$names
}
