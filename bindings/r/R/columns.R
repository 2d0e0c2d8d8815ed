# From R's classes to the core's kinds of column.
#
# A typed column has a `kind`, its `values` as doubles, and perhaps `levels` or a `unit`. `like` is
# the kind and unit of the column that it will be compared with, if there is one.

seconds_a_day <- 86400

# Past this, doubles skip whole numbers.
largest_exact <- 2^53

# Doubles round an integer64 by up to 2^9. Over a wider span than this, that is below the 24 bits
# that a test sees.
narrow_span <- 2^33

typed <- function(values, like = NULL) {
  if (inherits(values, "POSIXlt")) values <- as.POSIXct(values)
  column <- if (is.atomic(values) && NCOL(values) == 1) by_class(values, like)
  if (is.null(column)) {
    return(list(kind = "unreadable", unit = type_of(values)))
  }
  # A class may count more as missing than NA, as SPSS's codes for "no answer" do.
  if (is.object(values)) column$values[is.na(values)] <- NA
  column
}

type_of <- function(values) c(setdiff(oldClass(values), "AsIs"), class(unclass(values)))[1]

by_class <- function(values, like) {
  if (is.factor(values) || is.character(values) || is.logical(values)) {
    as_labels(values)
  } else if (inherits(values, c("Date", "POSIXct", "difftime"))) {
    as_seconds(values)
  } else if (inherits(values, "units")) {
    if (requireNamespace("units", quietly = TRUE)) in_one_unit(values, like)
  } else if (inherits(values, "integer64")) {
    if (requireNamespace("bit64", quietly = TRUE)) from_integer64(values, like)
  } else if (is.numeric(values)) {
    list(kind = "numbers", values = as.double(values))
  }
}

as_labels <- function(values) {
  if (is.factor(values)) {
    return(list(kind = "categories", values = as.integer(values) - 1, levels = levels(values)))
  }
  labels <- as.character(values)
  levels <- unique(labels)
  list(kind = "categories", values = match(labels, levels) - 1, levels = levels)
}

as_seconds <- function(values) {
  if (inherits(values, "difftime")) {
    kind <- if (inherits(values, "hms")) "times of day" else "durations"
    return(list(kind = kind, values = as.double(values, units = "secs")))
  }
  step <- if (inherits(values, "Date")) seconds_a_day else 1
  list(kind = "times", values = step * as.double(values))
}

# A unit that cannot be converted stays as it is, for the core to refuse.
in_one_unit <- function(values, like) {
  unit <- as.character(units(values))
  numbers <- as.double(values)
  if (isTRUE(like$unit != unit) && units::ud_are_convertible(unit, like$unit)) {
    converted <- units::set_units(values, like$unit, mode = "standard")
    # Without the conversion's last bits of error, 700 m ties with 0.7 km.
    numbers <- signif(as.double(converted), 15)
    unit <- like$unit
  }
  list(kind = "numbers", values = numbers, unit = unit)
}

# Numbers that doubles would blur are counted from an origin, which their unit names. Those that
# doubles would merge even so are labels.
from_integer64 <- function(values, like) {
  values <- structure(as.vector(unclass(values)), class = "integer64")
  origin <- if (is.null(like)) origin_for(values) else origin_in(like$unit)
  numbers <- counted_from(origin, values)
  if (if (is.null(like)) merges(values, numbers) else like$kind == "categories") {
    return(as_labels(values))
  }
  unit <- if (!is.null(origin)) paste("+", as.character(origin))
  list(kind = "numbers", values = numbers, unit = unit)
}

# bit64 warns of any rounding or overflow, which this file looks for itself.
counted_from <- function(origin, values) {
  suppressWarnings({
    exact <- as.double(if (is.null(origin)) values else values - origin)
    overflowed <- is.na(exact) & !is.na(values)
    replace(exact, overflowed, as.double(values[overflowed]) - as.double(origin))
  })
}

merges <- function(values, numbers) length(unique(numbers)) < length(unique(values))

# Without need there is none, so that the core still knows Unix times by their size.
origin_for <- function(values) {
  rounded <- counted_from(NULL, values)
  # From half the limit, since the other sample may lie just past it.
  if (!any(abs(rounded) > largest_exact / 2, na.rm = TRUE)) {
    return(NULL)
  }
  span <- diff(range(rounded, na.rm = TRUE))
  blurred <- span < narrow_span || merges(values, rounded)
  if (blurred && span < largest_exact) min(values, na.rm = TRUE)
}

origin_in <- function(unit) {
  if (isTRUE(grepl("^[+] ", unit))) bit64::as.integer64(substring(unit, 3))
}

# The inverse of `typed`, for the field `at` of a schema.
untyped <- function(cells, schema, at) {
  origin <- origin_in(schema$units[at])
  switch(schema$kinds[at],
    categories = schema$levels[[at]][cells + 1],
    times = .POSIXct(cells, "UTC"),
    durations = ,
    `times of day` = .difftime(cells, "secs"),
    if (is.null(origin)) cells else origin + bit64::as.integer64(round(cells))
  )
}
