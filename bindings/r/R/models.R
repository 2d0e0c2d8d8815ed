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
  components <- whole_numbers(a_number(components, "components"), "components")
  structure(list(components = components), class = "samedist_fitted_mixture")
}

scores_at <- function(sample, score) {
  if (inherits(score, "samedist_model")) {
    tables <- list(sample = sample)
    t(checked(.Call(c_model_scores, sample$cells, score$kind, score$parameters), tables))
  } else if (is.function(score)) {
    scores_by_row(sample, score)
  } else {
    score
  }
}

# One row at a time: given the whole matrix, `-(x - mean)` would silently recycle down columns.
scores_by_row <- function(sample, score) {
  points <- matrix(sample$cells, NROW(sample$cells), NCOL(sample$cells))
  colnames(points) <- sample$names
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
