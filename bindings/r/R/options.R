# From R's keywords to the core's settings, which are text. The core knows their names, types,
# ranges and defaults. Only data and the callback go to it as they are.

read_options <- function(given) {
  names <- names(given)
  if (length(given) > 0 && (is.null(names) || !all(nzchar(names)) || anyDuplicated(names))) {
    refuse("...", "each option must be given once, by its full name")
  }
  options <- list(settings = character())
  for (name in names) {
    value <- given[[name]]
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

# One number counts locations, and one string names the column of clusters.
is_data <- function(value, name) {
  single <- length(value) == 1 && is.null(dim(value))
  switch(name,
    progress = ,
    interleaving = TRUE,
    locations = !(single && is.numeric(value)),
    clusters = !(single && is.character(value)),
    FALSE
  )
}

as_data <- function(value, name) {
  if (name == "progress" && !is.function(value)) refuse(name, "must be a function")
  if (name == "interleaving" && (!is.logical(value) || anyNA(value))) {
    refuse(name, "must be TRUE or FALSE for each row")
  }
  if (name == "clusters") as_table(value, name) else value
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
seeded <- function(given) {
  if (is.null(given[["seed"]])) given$seed <- as.double(sample.int(.Machine$integer.max, 1))
  given
}
