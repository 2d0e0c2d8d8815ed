# The result of a test, and what can be asked of it.

new_result <- function(found, frame, data_name, seed) {
  schema <- frame$schema
  names <- column_names(schema)
  result <- list(
    statistic = stats::setNames(found$statistic, found$statistic_name),
    parameter = if (length(found$null_distribution) > 0) {
      c(resamples = length(found$null_distribution))
    },
    p.value = found$p_value,
    estimate = present(c(AUC = found$auc)),
    conf.int = if (!is.na(found$auc)) structure(found$auc_interval, conf.level = 1 - found$alpha),
    method = found$title,
    data.name = data_name,
    total_variation = present(found$total_variation),
    biased_statistic = present(found$biased_statistic),
    bandwidth = present(c(found$bandwidth, found$y_bandwidth)),
    block_length = present(found$block_length),
    columns = as_frame(list(
      column = names, reading = found$column_reading, levels = found$column_levels,
      missing = found$column_missing, p.value = found$column_p_value, kind = found$column_kind,
      change = found$column_change, strength = found$column_strength,
      distance = found$column_distance, group = frame$samples[found$column_group]
    )),
    pairs = as_frame(list(
      first = names[found$pair_first], second = names[found$pair_second],
      p.value = found$pair_p_value, kind = found$pair_kind, change = found$pair_change,
      strength = found$pair_strength
    )),
    directions = directions_frame(found, names),
    left_out = as_frame(frame$left_out),
    rows = rows_frame(found, frame),
    locations = locations_frame(found, schema),
    parts = as_frame(list(
      part = found$part_name, p.value = found$part_p_value, description = found$part_description
    )),
    observations = as_frame(list(
      kind = found$observation_kind, column = names[found$observation_column],
      text = found$observation_text, row = found$observation_row
    )),
    seed = seed,
    schema = schema
  )
  as_found <- c(
    "method_name", "verdict", "rejected", "alpha", "threshold", "p_floor", "at_floor", "notes",
    "null_distribution", "loss_by_epoch", "instruction_set", "witness", "surface", "effective_rows",
    "report", "check"
  )
  result <- c(result, groups_part(found, frame, names), distance_part(found, frame, names))
  structure(c(result, found[as_found]), class = c("samedist_test", "htest"))
}

groups_part <- function(found, frame, names) {
  places <- seq_along(found$group_rows)
  owners <- rep.int(places, found$group_column_count)
  columns <- names[found$standout_column]
  list(
    groups = as_frame(list(
      name = frame$samples[places], rows = found$group_rows,
      effective_rows = found$group_effective_rows, p.value = found$group_p_value,
      columns = lapply(places, function(place) columns[owners == place])
    )),
    standouts = as_frame(list(
      group = frame$samples[owners], column = columns, p.value = found$standout_p_value,
      kind = found$standout_kind, change = found$standout_change
    )),
    design = list(
      pairs = found$design_pairs, strata = found$design_strata, matched = found$design_matched,
      weighted = found$design_weighted
    )
  )
}

distance_part <- function(found, frame, names) {
  list(
    distance = present(found$distance),
    distance_interval = present(found$distance_interval),
    distance_column = if (!is.na(found$distance)) names[found$distance_column],
    distance_groups = if (!is.na(found$distance)) frame$samples[found$distance_groups],
    tolerance = present(found$tolerance),
    within_tolerance = if (!is.na(found$tolerance)) found$within_tolerance,
    rows_to_decide = present(found$rows_to_decide)
  )
}

rows_frame <- function(found, frame) {
  counts <- if (length(found$group_rows) > 0) found$group_rows else found$rows
  rows <- Filter(length, list(
    row = if (is.null(frame$row_numbers)) sequence(counts) else frame$row_numbers,
    witness = found$row_witness,
    tested = found$row_tested,
    weight = found$row_weights
  ))
  if (counts[2] == 0) {
    return(as_frame(rows))
  }
  sample <- structure(rep.int(seq_along(counts), counts), levels = frame$samples, class = "factor")
  as_frame(c(list(sample = sample), rows))
}

directions_frame <- function(found, names) {
  frame <- as_frame(list(
    p.value = found$direction_p_value, kind = found$direction_kind, change = found$direction_change
  ))
  # Nested, so that no column of the caller's can clash with these names.
  frame$weights <- matrix(found$direction_weights, nrow(frame), length(names))
  colnames(frame$weights) <- names
  frame
}

locations_frame <- function(found, schema) {
  count <- length(found$location_score)
  if (count == 0) {
    return(NULL)
  }
  about <- column_names(schema)[found$location_column]
  frame <- as_frame(list(
    score = found$location_score,
    witness = found$location_witness,
    meaning = paste0(found$location_meaning, ifelse(is.na(about), "", paste0(" ", about)))
  ))
  # Nested, so that no column of the caller's can clash with these names.
  frame$point <- decoded(matrix(found$location_point, count), schema)
  frame
}

as.data.frame.samedist_test <- function(x, row.names = NULL, optional = FALSE, ..., # nolint
                                        what = c(
                                          "test", "columns", "rows", "locations", "parts", "pairs",
                                          "directions", "groups", "standouts"
                                        )) {
  frame <- switch(match.arg(what),
    test = data.frame(
      method = x$method_name, statistic = unname(x$statistic), p.value = x$p.value,
      threshold = x$threshold, alpha = x$alpha, rejected = x$rejected,
      auc = if (is.null(x$estimate)) NA_real_ else unname(x$estimate),
      distance = or_na(x[["distance"]])
    ),
    x[[match.arg(what)]]
  )
  as.data.frame(frame, row.names = row.names, optional = optional, ...)
}

predict.samedist_test <- function(object, newdata, type = c("witness", "surface", "score"), ...) {
  type <- match.arg(type)
  chkDots(...)
  if (missing(newdata) && type == "witness") {
    return(row_witness(object, "object"))
  }
  saved <- if (type == "witness" && !is.null(object$witness)) object$witness else object$surface
  if (!is.raw(saved)) refuse("object", object$method_name, " gives no ", type, " at new points")
  points <- conformed(newdata, "newdata", object$schema)
  heights <- checked(.Call(c_evaluate_witness, saved, points$cells), list(points = points))
  heights[, if (type == "score") 2 else 1]
}

row_witness <- function(result, argument) {
  witness <- result$rows[["witness"]]
  if (is.null(witness)) refuse(argument, "a test of more than two groups has no witness")
  witness
}

sides_of <- function(rows) {
  if (is.null(rows[["sample"]])) rep(1, nrow(rows)) else as.integer(rows$sample)
}

telling_rows <- function(result, count = 5) {
  rows <- result$rows
  side <- sides_of(rows)
  ranked <- order(side, ifelse(side == 1, -1, 1) * row_witness(result, "result"))
  best <- rows[ranked[sequence(tabulate(side)) <= a_count(count, "count")], ]
  rownames(best) <- NULL
  best
}
