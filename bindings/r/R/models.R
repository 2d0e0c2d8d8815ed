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

# The `components` of a mixture to fit, or the scores at the frame's sample, as `cells`.
model_for <- function(frame, table, score) {
  if (inherits(score, "samedist_fitted_mixture")) {
    return(unclass(score))
  }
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
  # Scores under names of their own, such as grad_a, go by position.
  numbers <- list(kinds = rep("numbers", length(frame$schema$kinds)))
  tryCatch(
    conformed(score, "scores", c(numbers, list(names = names))),
    samedist_error = function(error) conformed(score, "scores", numbers)
  )
}

# One row at a time: given the whole matrix, `-(x - mean)` would silently recycle down columns.
scores_by_row <- function(frame, score) {
  points <- .Call(c_sample_cells, frame$pointer)
  colnames(points) <- frame$schema$names
  scores <- points
  # The core reports a missing or infinite cell better than the function would.
  for (row in which(rowSums(!is.finite(points)) == 0)) {
    value <- score(points[row, ])
    if (!is.numeric(value) || length(value) != ncol(points)) {
      refuse("score", "must return ", ncol(points), " numbers for a row, but did not for row ", row)
    }
    scores[row, ] <- value
  }
  scores
}
