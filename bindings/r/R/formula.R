# two_sample_test(columns ~ group, data): one table, which the core splits.

two_sample_test.formula <- function(formula, data = NULL, # nolint: object_name_linter.
                                    groups = NULL, method = NULL, ...) {
  if (length(formula) != 3 || length(all.vars(formula[[3]])) != 1) {
    refuse("formula", "must be like . ~ group, a ~ group or cbind(a, b) ~ group")
  }
  if (is.matrix(data)) data <- as.data.frame(data)
  evaluate <- function(expression) eval(expression, data, environment(formula))
  keywords <- list(...)

  group <- as_groups(evaluate(formula[[3]]))
  stated <- Filter(length, keywords[intersect(row_options, names(keywords))])
  roles <- c(
    list(by = stats::setNames(list(group), short_text(formula[[3]]))),
    Map(option_columns, stated, names(stated), MoreArgs = list(length(group), evaluate))
  )
  design <- do.call(c, unname(roles))
  available <- setdiff(names(data), c(all.vars(formula[[3]]), names(design)))
  variables <- left_variables(formula[[2]], available, evaluate)
  table <- formula_table(c(variables, design))

  # The table has made its names unique.
  design_names <- utils::tail(table$names, length(design))
  role_names <- split(design_names, rep(names(roles), lengths(roles)))
  keywords[names(stated)] <- role_names[names(stated)]
  keywords <- c(keywords, list(by = role_names$by, groups = groups_in_order(group, groups)))

  left_names <- table$names[seq_along(variables)]
  from_dot <- if ("." %in% all.vars(formula[[2]])) setdiff(available, all.vars(formula[[2]]))
  named <- left_names[!attr(variables, "terms") %in% from_dot]
  result <- counting_columns_at(match(table$names, names(data)), {
    if (is.null(keywords[["columns"]])) {
      keywords$columns <- asked_for(named, left_names, table, keywords)
    }
    run(list(table), method, keywords, NULL)
  })
  sides <- levels(result$rows$sample)
  result$data.name <- paste0(
    short_text(formula[[2]]), " by ", names(design)[1],
    if (length(sides) == 2) sprintf(" (X is %s, Y is %s)", sides[1], sides[2])
  )
  result
}

as_groups <- function(values) {
  if (!is.atomic(values) || NCOL(values) != 1) refuse("formula", "the group must be a vector")
  missing <- is.na(values)
  if (inherits(values, "integer64")) {
    return(factor(as.character(values), as.character(sort(unique(values[!missing])))))
  }
  factor(replace(factor(values), missing, NA))
}

# In the order of the levels, so that X is the first, as in t.test. The core explains too few.
groups_in_order <- function(group, groups) {
  labels <- levels(group)[nzchar(trimws(levels(group)))]
  if (!is.null(groups)) as.character(groups) else if (length(labels) >= 2) labels
}

# What one of the `row_options` stands for, as a named list of columns.
option_columns <- function(value, option, rows, evaluate) {
  columns <- if (!is_data(value, option)) {
    sapply(value, simplify = FALSE, function(name) {
      tryCatch(evaluate(as.name(name)), error = function(condition) {
        refuse(option, "there is no variable '", name, "'")
      })
    })
  } else if (is.data.frame(value)) {
    as.list(value)
  } else if (option == "weights") {
    list(`the weights` = as_weights(value))
  } else {
    spread(value, if (option == "given") "the covariate" else paste("the", option))
  }
  if (option != "given" && length(columns) != 1) refuse(option, "must be one column")
  if (any(vapply(columns, NROW, 0) != rows)) refuse(option, "must have an entry for each row")
  columns
}

# With a dot, terms add and remove columns. Without one, arithmetic is arithmetic, as in t.test.
left_variables <- function(left, available, evaluate) {
  if ("." %in% all.vars(left)) {
    named <- sapply(available, function(name) logical(), simplify = FALSE)
    terms <- stats::terms(stats::as.formula(call("~", left)), data = list2DF(named))
    expressions <- lapply(attr(terms, "term.labels"), str2lang)
  } else if (is.call(left) && identical(left[[1]], quote(cbind))) {
    # One at a time, so that factors and dates stay what they are.
    expressions <- as.list(left)[-1]
  } else {
    expressions <- list(left)
  }
  variables <- lapply(expressions, function(expression) {
    spread(evaluate(expression), short_text(expression))
  })
  terms <- rep(vapply(expressions, short_text, ""), lengths(variables))
  structure(as.list(do.call(c, variables)), terms = terms)
}

# A matrix is a variable for each of its columns.
spread <- function(values, name) {
  variable <- stats::setNames(list(values), name)
  if (length(dim(values)) == 2) as.list(data.frame(variable, check.names = FALSE)) else variable
}

formula_table <- function(variables) {
  rows <- unique(vapply(variables, NROW, 0))
  if (length(rows) > 1) refuse("formula", "its variables have different lengths")
  table <- list(source = "data", rows = rows, names = make.unique(names(variables)))
  with_columns(table, lapply(variables, typed))
}

# Gives an error in `work` the number that its column has in the caller's data.
counting_columns_at <- function(positions, work) {
  withCallingHandlers(work, samedist_error = function(error) {
    if (error$argument != "data" || is.na(error$column)) {
      return()
    }
    error$column <- positions[error$column]
    stop(error)
  })
}

# The `columns` to ask for, so that the variables that a formula names are used whatever they hold.
asked_for <- function(named, all, table, keywords) {
  named <- setdiff(named, keywords[["exclude"]])
  if (length(named) == 0 || all(all %in% c(named, keywords[["exclude"]]))) {
    return(named)
  }
  # Beside a dot, asking for them means asking for what the core would keep of the rest.
  frame <- new_frame(list(table), read_options(keywords))
  on.exit(release(frame))
  if (any(named %in% frame$left_out$column)) intersect(all, c(named, frame$schema$names))
}
