# two_sample_test(columns ~ group, data).

two_sample_test.formula <- function(formula, data = NULL, # nolint: object_name_linter.
                                    groups = NULL, method = "auto", ...) {
  if (length(formula) != 3 || length(all.vars(formula[[3]])) != 1) {
    refuse("formula", "must be like . ~ group, a ~ group or cbind(a, b) ~ group")
  }
  if (is.matrix(data)) data <- as.data.frame(data)
  evaluate <- function(expression) eval(expression, data, environment(formula))
  group <- evaluate(formula[[3]])
  sides <- rows_of_groups(group, groups)

  given <- list(...)
  clusters <- given[["clusters"]]
  set_aside <- all.vars(formula[[3]])
  if (is.character(clusters) && length(clusters) == 1) {
    set_aside <- c(set_aside, clusters)
    clusters <- evaluate(as.name(clusters))
  }
  if (!is.null(clusters)) {
    if (length(clusters) != length(group)) refuse("clusters", "must have an entry for each row")
    given$clusters <- clusters[unlist(sides)]
  }
  given$interleaving <- sort(c(sides[[1]], sides[[2]])) %in% sides[[2]]

  columns <- left_columns(formula[[2]], setdiff(names(data), set_aside), evaluate)
  if (any(vapply(columns, NROW, 0) != length(group))) {
    refuse("formula", "its variables have different lengths")
  }
  frame <- data.frame(columns, check.names = FALSE)
  tables <- lapply(sides, function(rows) {
    table <- as_table(frame[rows, , drop = FALSE], "data")
    c(table, list(rows = rows, sources = match(names(frame), names(data))))
  })
  name <- sprintf(
    "%s by %s (X is %s, Y is %s)", short_text(formula[[2]]), short_text(formula[[3]]),
    names(sides)[1], names(sides)[2]
  )
  compare(tables[[1]], tables[[2]], method, given, name, names(sides))
}

# Rows with no group are left out, as t.test leaves them.
rows_of_groups <- function(group, groups) {
  present <- setdiff(levels(factor(group)), "")
  groups <- if (is.null(groups)) present else as.character(groups)
  if (length(groups) != 2 || anyDuplicated(groups) || !all(groups %in% present)) {
    refuse("groups", "must be two of the group's values: ", quoted(utils::head(present, 20)))
  }
  sapply(groups, function(label) which(as.character(group) == label), simplify = FALSE)
}

# With a dot, terms add and remove columns. Without one, arithmetic is arithmetic, as in t.test.
left_columns <- function(left, available, evaluate) {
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
  stats::setNames(lapply(expressions, evaluate), vapply(expressions, short_text, ""))
}
