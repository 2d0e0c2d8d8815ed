# Every error that the package raises has the class "samedist_error".

refuse <- function(argument, ...) {
  raise(list(message = paste0(argument, ": ", ...), argument = argument, row = NA, column = NA))
}

raise <- function(fields) {
  class <- c("samedist_error", "error", "condition")
  stop(structure(c(unclass(fields), list(call = NULL)), class = class))
}

# Passes on a routine's value, or raises its failure. `tables` are its encoded arguments, by name.
checked <- function(value, tables = list()) {
  if (!inherits(value, "samedist_failure")) {
    return(value)
  }
  table <- if (value$argument %in% names(tables)) tables[[value$argument]]
  raise(if (is.null(table) || is.na(value$column)) value else placed(value, table))
}

# Names the place as the caller knows it, where a table was reordered or cut from a larger one.
placed <- function(failure, table) {
  cause <- sub("^[^:]*: ", "", failure$message)
  failure$argument <- table$argument
  failure$column <- table$positions[failure$column]
  if (!is.null(table$rows)) failure$row <- table$rows[failure$row]
  if (!is.null(table$sources)) failure$column <- table$sources[failure$column]
  place <- c(row = failure$row, column = failure$column)
  place <- place[!is.na(place)]
  words <- c(failure$argument, sprintf("%s %.0f", names(place), place))
  failure$message <- paste0(paste(words, collapse = ", "), ": ", cause)
  failure
}

quoted <- function(names) paste(encodeString(names, quote = "'"), collapse = ", ")
