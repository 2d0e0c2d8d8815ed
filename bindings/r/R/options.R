# From R's arguments to the fields of the C options. The core checks their ranges, and supplies the
# default of each that is NULL.

a_number <- function(value, name) {
  if (!is.numeric(value) || length(value) != 1 || is.na(value)) refuse(name, "must be one number")
  as.double(value)
}

whole_numbers <- function(value, name, most = .Machine$integer.max) {
  if (!is.numeric(value) || anyNA(value) || any(value < 0 | value > most | value != round(value))) {
    refuse(name, "must be whole, and from 0 to ", format(most, scientific = FALSE))
  }
  value
}

a_count <- function(value, name) whole_numbers(a_number(value, name), name, 2^53)

a_flag <- function(value, name) {
  if (!isTRUE(value) && !isFALSE(value)) refuse(name, "must be TRUE or FALSE")
  value
}

# `choices` are in the order of their C enum.
a_choice <- function(value, name, choices) {
  if (!is.character(value) || length(value) != 1 || !value %in% choices) {
    refuse(name, "must be one of ", quoted(choices))
  }
  match(value, choices) - 1
}

# Each reader takes an option's value and name, and returns the fields that it sets.
as_field <- function(read, ...) {
  function(value, name) stats::setNames(list(read(value, name, ...)), name)
}

read_bandwidth <- function(value, name) {
  if (!is.character(value)) {
    return(as_field(a_number)(value, name))
  }
  rule <- a_choice(value, name, c("auto", "median", "trained"))
  stats::setNames(list(rule), paste0(name, "_rule"))
}

read_image <- function(value, name) {
  if (!length(value) %in% 2:3 || any(whole_numbers(value, name) == 0)) {
    refuse(name, "must be a height, a width and perhaps a number of channels")
  }
  list(image = as.integer(c(value, 1)[1:3]))
}

read_clusters <- function(value, name) {
  if (!is.atomic(value) || anyNA(value)) refuse(name, "must be a vector with no NA")
  # Numbered in sorted order, so that every front end deals the same clusters in the same way.
  if (!is.numeric(value)) value <- enc2utf8(as.character(value))
  list(clusters = match(value, sort(unique(as.vector(value)), method = "radix")))
}

option_readers <- list(
  seed = as_field(a_count),
  threads = as_field(a_count),
  memory_limit = function(value, name) {
    list(memory_limit = a_count(floor(min(a_number(value, name), 2^53)), name))
  },
  progress = function(value, name) {
    if (!is.function(value)) refuse(name, "must be a function")
    list(progress = value)
  },
  run_length = as_field(a_count),
  alpha = as_field(a_number),
  resamples = as_field(a_count),
  scale = as_field(a_choice, c("pooled", "none")),
  null = as_field(a_choice, c("resampled", "asymptotic")),
  kernel = as_field(a_choice, c("auto", "gaussian", "imq")),
  instruction_set = as_field(a_choice, c("best", "portable", "neon", "avx2", "avx512")),
  bandwidth = read_bandwidth,
  y_bandwidth = read_bandwidth,
  locations = function(value, name) {
    counted <- is.numeric(value) && length(value) == 1 && is.null(dim(value))
    if (counted) list(location_count = a_count(value, name)) else list(locations = value)
  },
  random_locations = as_field(a_flag),
  ridge = as_field(a_number),
  training_share = as_field(a_number),
  refit = as_field(a_flag),
  hidden = function(value, name) list(hidden = as.integer(whole_numbers(value, name))),
  epochs = as_field(a_count),
  batch = as_field(a_count),
  learning_rate = as_field(a_number),
  image = read_image,
  block_length = function(value, name) {
    if (identical(value, "auto")) list(automatic_blocks = TRUE) else as_field(a_count)(value, name)
  },
  interleaving = function(value, name) {
    if (!is.logical(value) || anyNA(value)) refuse(name, "must be TRUE or FALSE for each row")
    list(interleaving = value)
  },
  clusters = read_clusters
)

test_option_names <- setdiff(names(option_readers), "run_length")

read_options <- function(given, known = test_option_names) {
  names <- if (is.null(names(given))) rep("", length(given)) else names(given)
  fields <- list()
  for (at in seq_along(given)) {
    name <- names[at]
    if (!name %in% known || match(name, names) != at) {
      refuse("...", quoted(name), " is not an option's full name, or is given twice")
    }
    if (!is.null(given[[at]])) fields <- c(fields, option_readers[[name]](given[[at]], name))
  }
  fields
}

# R's generator decides the result, unless there is a seed.
seeded <- function(options) {
  if (is.null(options[["seed"]])) options$seed <- as.double(sample.int(.Machine$integer.max, 1))
  options
}
