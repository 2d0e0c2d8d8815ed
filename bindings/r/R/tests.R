# The three tests.

two_sample_test <- function(x, ...) UseMethod("two_sample_test")

two_sample_test.default <- function(x, y, method = "auto", ...) {
  name <- paste(short_text(substitute(x)), "and", short_text(substitute(y)))
  compare(as_table(x, "x"), as_table(y, "y"), method, list(...), name)
}

compare <- function(x, y, method, given, data_name, samples = c("x", "y")) {
  tables <- list(x = x, y = matched(y, x$names))
  schema <- new_schema(tables)
  tables <- lapply(tables, encoded, schema)
  run("two_sample", method, tables, schema, given, data_name, samples)
}

independence_test <- function(x, y, method = "nfsic", ...) {
  name <- paste(short_text(substitute(x)), "and", short_text(substitute(y)))
  tables <- list(x = as_table(x, "x"), y = as_table(y, "y"))
  schemas <- lapply(tables, function(table) new_schema(list(table)))
  tables <- Map(encoded, tables, schemas)
  schema <- Map(c, schemas$x, schemas$y)
  both_named <- length(schema$names) == length(schema$kinds) && !anyDuplicated(schema$names)
  schema["names"] <- list(if (both_named) schema$names)
  run("independence", method, tables, schema, list(...), name)
}

gof_test <- function(x, score, method = "fssd", ...) {
  name <- short_text(substitute(x))
  sample <- as_table(x, "sample")
  schema <- new_schema(list(sample))
  tables <- list(sample = encoded(sample, schema))
  if (inherits(score, "samedist_fitted_mixture")) {
    tables$components <- list(cells = score$components)
    return(run("fitted_mixture", method, tables, schema, list(...), name))
  }
  scores <- as_table(scores_at(tables$sample, score), "scores")
  if (setequal(scores$names, schema$names)) scores <- matched(scores, schema$names)
  tables$scores <- encoded(scores, list(kinds = rep("numbers", length(scores$positions))))
  run("goodness_of_fit", method, tables, schema, list(...), name)
}

run <- function(question, method, tables, schema, given, data_name, samples = NULL) {
  options <- seeded(read_options(given))
  if (!is.null(options[["locations"]])) {
    tables$locations <- encoded_like(options[["locations"]], "locations", schema)
    options$locations <- tables$locations$cells
  }
  found <- checked(tables = tables, .Call(
    c_run_test, question, a_method(method), tables[[1]]$cells, tables[[2]]$cells, schema, options
  ))
  rows <- c(tables[[1]]$rows, tables[[2]]$rows)
  new_result(found, schema, data_name, samples, rows, options$seed)
}

memory_bound <- function(method, rows, columns, ...) {
  sizes <- lapply(list(rows = rows, columns = columns), a_count, "rows and columns")
  options <- read_options(list(...))
  checked(.Call(c_memory_bound, a_method(method), sizes$rows, sizes$columns, options))
}

a_method <- function(method) {
  if (!is.character(method) || length(method) != 1) refuse("method", "must be one name")
  method
}

# Under do.call the expression is the data itself, which would take long to spell out.
short_text <- function(expression) {
  if (is.name(expression)) as.character(expression) else deparse(expression, 60, nlines = 1)
}
