# The ways to give gof_test a model.

new_model <- function(kind, ...) {
  parameters <- list(...)
  for (name in names(parameters)) {
    if (!is.numeric(parameters[[name]]) || length(dim(parameters[[name]])) > 2) {
      refuse(name, "must be a numeric vector or matrix")
    }
    storage.mode(parameters[[name]]) <- "double"
  }
  structure(list(kind = kind, parameters = parameters), class = "samedist_model")
}

gaussian_model <- function(mean, covariance) {
  new_model("gaussian", mean = mean, covariance = covariance)
}

mixture_model <- function(weights, means, covariances) {
  if (is.list(covariances)) covariances <- do.call(rbind, covariances)
  new_model("mixture", weights = weights, means = means, covariances = covariances)
}

rbm_model <- function(weights, visible_bias, hidden_bias) {
  new_model("rbm", weights = weights, visible_bias = visible_bias, hidden_bias = hidden_bias)
}

fitted_mixture <- function(components) {
  components <- a_count(components, "components")
  structure(list(components = components), class = "samedist_fitted_mixture")
}

# The one model that gof_test's arguments give.
given_model <- function(score, cdf, cdf_below, args, discrete) {
  if (!is.null(cdf)) {
    if (!is.null(score)) refuse("score", "cannot be given with cdf")
    return(new_distribution(cdf, cdf_below, args, discrete))
  }
  if (!is.null(cdf_below) || length(args) > 0 || !isFALSE(discrete)) {
    refuse("cdf", "it is needed for cdf_below, args and discrete")
  }
  if (is.null(score)) refuse("score", "must be a function, a matrix or a model, or else give cdf")
  # Taken for a score, one of R's distribution functions would always be rejected.
  if (is.function(score) && "lower.tail" %in% names(formals(score))) {
    refuse("score", "this is a distribution function; give it as cdf")
  }
  score
}

# What the core takes: the `components` of a mixture to fit, or tables in the shape of the frame's
# sample, which are `scores`, or `cdf` and perhaps `cdf_below`. A built-in model is `unbounded`.
model_for <- function(frame, table, model) {
  if (inherits(model, "samedist_fitted_mixture")) {
    return(unclass(model))
  }
  tables <- if (inherits(model, "samedist_distribution")) {
    probabilities(frame, model)
  } else {
    list(scores = scores_for(frame, table, model))
  }
  tables <- Map(function(numbers, source) beside(frame, numbers, source), tables, names(tables))
  c(tables, list(unbounded = inherits(model, "samedist_model")))
}

scores_for <- function(frame, table, score) {
  names <- frame$schema$names
  if (inherits(score, "samedist_model")) {
    positions <- if (is.null(names)) seq_along(frame$schema$kinds) else match(names, table$names)
    score <- t(checked(
      .Call(c_model_scores, frame$pointer, score$kind, score$parameters),
      list(sample = list(source = "sample", positions = positions))
    ))
  } else if (is.function(score)) {
    score <- scores_by_row(frame, score)
  }
  score
}

# Numbers for each cell of the frame's sample. Under names such as grad_a, they go by position.
beside <- function(frame, data, source) {
  numbers <- list(kinds = rep("numbers", length(frame$schema$kinds)))
  tryCatch(
    conformed(data, source, c(numbers, list(names = frame$schema$names))),
    samedist_error = function(error) conformed(data, source, numbers)
  )
}

# One row at a time: given the whole matrix, `-(x - mean)` would silently recycle down columns.
scores_by_row <- function(frame, score) {
  points <- .Call(c_sample_cells, frame$pointer)
  colnames(points) <- frame$schema$names
  scores <- points
  # The core reports a missing or infinite cell better than the function would.
  usable <- rowSums(!is.finite(points)) == 0
  outside <- is_outside(points, frame$bounds)
  scores[which(outside), ] <- NaN
  for (row in which(usable & !outside)) {
    value <- score(points[row, ])
    if (!is.numeric(value) || length(value) != ncol(points)) {
      refuse("score", "must return ", ncol(points), " numbers for a row, but did not for row ", row)
    }
    scores[row, ] <- value
  }
  scores
}

# For each row, whether the model has no score there.
is_outside <- function(points, bounds) {
  bounded <- t(points[, bounds$column, drop = FALSE])
  colSums(bounded < bounds$low | bounded > bounds$high) > 0
}
