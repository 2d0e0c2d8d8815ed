# Every error that the package raises has the class "samedist_error".

refuse <- function(argument, ...) {
  raise(list(message = paste0(argument, ": ", ...), argument = argument, row = NA, column = NA))
}

raise <- function(fields) {
  class <- c("samedist_error", "error", "condition")
  stop(structure(c(unclass(fields), list(call = NULL)), class = class))
}

# Passes on a routine's value, or raises its failure. `matrices` says, for each argument that was a
# bare matrix, its `source`, its columns' `positions` there, and any rows that were `skipped`.
checked <- function(value, matrices = list()) {
  if (!inherits(value, "samedist_failure")) {
    return(value)
  }
  about <- if (!is.na(value$column)) matrices[[value$argument]]
  raise(if (is.null(about)) value else placed(value, about))
}

# Names the place as the caller knows it.
placed <- function(failure, about) {
  cause <- sub("^[^:]*: ", "", failure$message)
  failure$argument <- about$source
  failure$column <- about$positions[failure$column]
  failure$row <- sum(failure$row, about$skipped)
  place <- c(row = failure$row, column = failure$column)
  place <- place[!is.na(place)]
  words <- c(failure$argument, sprintf("%s %.0f", names(place), place))
  failure$message <- paste0(paste(words, collapse = ", "), ": ", cause)
  failure
}
