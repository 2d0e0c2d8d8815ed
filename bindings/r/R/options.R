# From R's keywords to the core's settings, which are text. The core knows their names, types,
# ranges and defaults. Only data and the callback go to it as they are.

# Each of these has an entry for each row, or names the columns that do.
row_options <- c("clusters", "pairs", "given", "weights")

read_options <- function(keywords) {
  names <- names(keywords)
  if (length(keywords) > 0 && (is.null(names) || !all(nzchar(names)) || anyDuplicated(names))) {
    refuse("...", "each option must be given once, by its full name")
  }
  options <- list(settings = character())
  for (name in names) {
    value <- keywords[[name]]
    if (is.null(value)) next
    if (is_data(value, name)) {
      options[[name]] <- as_data(value, name)
    } else {
      texts <- as_texts(value, name)
      options$settings <- c(options$settings, stats::setNames(texts, rep(name, length(texts))))
    }
  }
  options
}

# One number counts locations, and one string names a column. Several strings name columns unless
# one repeats, as labels to hold fixed must.
is_data <- function(value, name) {
  single <- length(value) == 1 && is.null(dim(value))
  switch(name,
    progress = ,
    interleaving = TRUE,
    locations = !(single && is.numeric(value)),
    clusters = ,
    pairs = ,
    weights = !(single && is.character(value)),
    given = !is.character(value) || !is.null(dim(value)) || anyDuplicated(value) > 0,
    FALSE
  )
}

as_data <- function(value, name) {
  if (name == "progress" && !is.function(value)) refuse(name, "must be a function")
  if (name == "interleaving" && (!is.logical(value) || anyNA(value))) {
    refuse(name, "must be TRUE or FALSE for each row")
  }
  # The core would take an empty list for none.
  if (name %in% row_options && NROW(value) == 0) refuse(name, "must have an entry for each row")
  switch(name,
    clusters = ,
    pairs = ,
    given = as_table(value, name),
    weights = as_weights(value),
    value
  )
}

as_weights <- function(value) {
  if (!is.numeric(value) || NCOL(value) != 1) refuse("weights", "must be a number for each row")
  as.double(value)
}

# Runs `work(options)`, with any table that is given replaced by a frame of all its columns.
with_given_frame <- function(options, work) {
  table <- options[["given"]]
  if (!is.null(table)) {
    width <- if (is.null(table[["cells"]])) length(table$kinds) else NCOL(table$cells)
    columns <- if (is.null(table$names)) as.character(seq_len(width)) else table$names
    frame <- new_frame(list(table), read_options(list(columns = columns)))
    on.exit(release(frame))
    options$given <- frame$pointer
  }
  work(options)
}

# Each string is a setting of its own, since a column's name may hold a comma.
as_texts <- function(value, name) {
  if (name == "bounds" && !is.character(value)) value <- as_bounds(value)
  if (!is.atomic(value) || anyNA(value)) refuse(name, "must be numbers, text, TRUE or FALSE")
  if (is.logical(value)) {
    paste(tolower(value), collapse = ",")
  } else if (is.numeric(value) && !inherits(value, "integer64")) {
    formats <- c("%.17g", "%.0f")[1 + (value == round(value))]
    paste(sprintf(formats, as.double(value)), collapse = ",")
  } else {
    as.character(value)
  }
}

# A list of pairs as the core's NAME=LOW:HIGH. A pair without a name goes by its place.
as_bounds <- function(bounds) {
  if (!is.list(bounds)) bounds <- list(bounds)
  columns <- if (is.null(names(bounds))) character(length(bounds)) else names(bounds)
  columns[!nzchar(columns)] <- which(!nzchar(columns))
  entry <- function(at) {
    ends <- bounds[[at]]
    if (!is.numeric(ends) || length(ends) != 2) {
      refuse("bounds", dQuote(columns[at], FALSE), ": must be two numbers, such as c(0, Inf)")
    }
    sprintf("%s=%.17g:%.17g", columns[at], as.double(ends[1]), as.double(ends[2]))
  }
  vapply(which(lengths(bounds) > 0), entry, "", USE.NAMES = FALSE)
}

# R's generator decides the result, unless there is a seed.
seeded <- function(keywords) {
  if (is.null(keywords[["seed"]])) keywords$seed <- as.double(sample.int(.Machine$integer.max, 1))
  keywords
}
