# The three tests.

two_sample_test <- function(x, ...) UseMethod("two_sample_test")

two_sample_test.default <- function(x, y, method = "auto", ...) {
  name <- paste(short_text(substitute(x)), "and", short_text(substitute(y)))
  x <- as_table(x, "x")
  run(list(x, as_table(y, "y", like = x)), method, list(...), name)
}

independence_test <- function(x, y, method = "nfsic", ...) {
  name <- paste(short_text(substitute(x)), "and", short_text(substitute(y)))
  run(list(as_table(x, "x"), as_table(y, "y")), method, list(...), name, side_by_side = TRUE)
}

gof_test <- function(x, score, method = "fssd", ...) {
  name <- short_text(substitute(x))
  if (is.null(score)) refuse("score", "must be a function, a matrix or a model")
  run(list(as_table(x, "sample")), method, list(...), name, score = score)
}

run <- function(tables, method, given, data_name, side_by_side = FALSE, score = NULL) {
  given <- seeded(given)
  options <- read_options(given)
  frame <- new_frame(tables, options, side_by_side)
  on.exit(release(frame))

  model <- if (!is.null(score)) model_for(frame, tables[[1]], score)
  locations <- if (!is.null(options[["locations"]])) {
    conformed(options$locations, "locations", frame$schema)
  }
  options$locations <- locations$cells
  found <- checked(
    .Call(c_run_test, frame$pointer, a_method(method), model$cells, model$components, options),
    list(scores = model, locations = locations)
  )
  new_result(found, frame, data_name, given[["seed"]])
}

memory_bound <- function(method, rows, columns, ...) {
  rows <- a_count(rows, "rows")
  columns <- a_count(columns, "columns")
  options <- read_options(list(...))
  checked(.Call(c_memory_bound, a_method(method), rows, columns, options))
}

a_method <- function(method) {
  if (!is.character(method) || length(method) != 1) refuse("method", "must be one name")
  method
}
