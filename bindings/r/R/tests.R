# The three tests.

two_sample_test <- function(x, ...) UseMethod("two_sample_test")

two_sample_test.default <- function(x, y, method = NULL, ...) {
  name <- c(short_text(substitute(x)), if (!missing(y)) short_text(substitute(y)))
  samples <- if (missing(y)) samples_in(x) else list(x = x, y = y)
  run(as_tables(samples), method, list(...), paste(name, collapse = " and "))
}

independence_test <- function(x, y, method = NULL, ...) {
  name <- paste(short_text(substitute(x)), "and", short_text(substitute(y)))
  run(list(as_table(x, "x"), as_table(y, "y")), method, list(...), name, side_by_side = TRUE)
}

gof_test <- function(x, score = NULL, method = NULL, ...,
                     cdf = NULL, cdf_below = NULL, args = list(), discrete = FALSE) {
  name <- short_text(substitute(x))
  model <- given_model(score, cdf, cdf_below, args, discrete)
  run(list(as_table(x, "sample")), method, list(...), name, model = model)
}

run <- function(tables, method, keywords, data_name, side_by_side = FALSE, model = NULL) {
  if (!is.null(method)) method <- a_method(method)
  keywords <- seeded(keywords)
  options <- read_options(keywords)
  frame <- new_frame(tables, options, side_by_side)
  on.exit(release(frame))

  model <- if (!is.null(model)) model_for(frame, tables[[1]], model)
  locations <- if (!is.null(options[["locations"]])) {
    conformed(options$locations, "locations", frame$schema)
  }
  options$locations <- locations$cells
  found <- with_given_frame(options, function(options) {
    checked(
      .Call(c_run_test, frame$pointer, method, model, options),
      c(model, list(locations = locations))
    )
  })
  new_result(found, frame, data_name, keywords[["seed"]])
}

# In the order of samedist_question.
questions <- c("two_sample", "gof", "independence")

memory_bound <- function(method, rows, columns, ..., test = NULL) {
  rows <- a_count(rows, "rows")
  columns <- a_count(columns, "columns")
  options <- read_options(list(...))
  question <- if (!is.null(test)) match(test, questions) - 1L
  if (!is.null(test) && (anyNA(question) || length(question) != 1)) {
    refuse("test", "must be one of ", toString(questions))
  }
  with_given_frame(options, function(options) {
    checked(.Call(c_memory_bound, a_method(method), question, rows, columns, options))
  })
}

a_method <- function(method) {
  if (!is.character(method) || length(method) != 1) refuse("method", "must be one name")
  method
}
