# A model that is given by its distribution functions, or by their values.

new_distribution <- function(cdf, cdf_below, args, discrete) {
  if (!is.logical(discrete) || anyNA(discrete)) refuse("discrete", "must be TRUE or FALSE")
  if (any(discrete) && !is.null(cdf_below)) refuse("discrete", "cannot be given with cdf_below")
  if (!is_functions(cdf) && (any(discrete) || length(args) > 0)) {
    refuse("cdf", "must be a function for discrete and args; with values, give cdf_below")
  }
  fields <- list(cdf = cdf, cdf_below = cdf_below, args = as.list(args), discrete = discrete)
  structure(fields, class = "samedist_distribution")
}

is_functions <- function(given) {
  is.function(given) || (is.list(given) && all(vapply(given, is.function, NA)))
}

# The `cdf` at each cell of the frame's sample and, for discrete values, `cdf_below`.
probabilities <- function(frame, model) {
  points <- .Call(c_sample_cells, frame$pointer)
  evaluate <- function(source, points) {
    given <- model[[source]]
    if (!is_functions(given)) {
      return(given)
    }
    functions <- for_each_column(c(given), source, frame$schema)
    probabilities_at(points, functions, model$args, source)
  }
  whole <- for_each_column(model$discrete, "discrete", frame$schema)
  at <- below <- points
  at[, whole] <- floor(points[, whole])
  below[, whole] <- ceiling(points[, whole]) - 1
  tables <- list(cdf = evaluate("cdf", at))
  if (any(whole)) tables$cdf_below <- evaluate("cdf", below)
  if (!is.null(model$cdf_below)) tables$cdf_below <- evaluate("cdf_below", points)
  tables
}

# One item stands for every column. Several go by name, if they and the columns have names.
for_each_column <- function(items, source, schema) {
  count <- length(schema$kinds)
  if (!is.null(names(items)) && !is.null(schema$names)) {
    absent <- setdiff(schema$names, names(items))
    if (length(absent) > 0) refuse(source, "it has nothing for ", toString(dQuote(absent, FALSE)))
    return(items[schema$names])
  }
  if (!length(items) %in% c(1, count)) {
    refuse(source, "it has ", length(items), " entries, but the sample has ", count, " columns")
  }
  rep_len(items, count)
}

# A column at a time, as R's distribution functions take it.
probabilities_at <- function(points, functions, args, source) {
  for (column in seq_along(functions)) {
    # The core reports a missing or infinite cell better than the function would.
    rows <- which(is.finite(points[, column]))
    values <- do.call(functions[[column]], c(list(quote(points[rows, column])), args))
    if (!is.numeric(values) || length(values) != length(rows)) {
      refuse(source, "must return a number for each value, but did not for column ", column)
    }
    points[rows, column] <- values
  }
  points
}
