# The vectors that every front end shares. The file's first lines describe it.

text <- grep("^#", readLines(test_path("vectors.txt")), invert = TRUE, value = TRUE)
blocks <- split(strsplit(text[nzchar(text)], " "), cumsum(!nzchar(text))[nzchar(text)])
names(blocks) <- vapply(blocks, function(block) block[[1]][2], "")
is_table <- vapply(blocks, function(block) block[[1]][1] == "table", NA)
tables <- lapply(blocks[is_table], function(block) do.call(rbind, lapply(block[-1], as.numeric)))

as_argument <- function(words) {
  if (words[1] %in% names(tables)) {
    return(tables[[words]])
  }
  type.convert(sub("^true$", "TRUE", words), as.is = TRUE)
}

arguments_of <- function(lines) {
  models <- list(gaussian = gaussian_model, mixture = mixture_model, rbm = rbm_model)
  arguments <- list(seed = 0)
  for (key in setdiff(names(lines), c("case", "expect", "refuse", "levels", "paired"))) {
    words <- lines[[key]]
    if (key %in% names(models)) {
      arguments$score <- do.call(models[[key]], unname(tables[words]))
    } else if (key == "fitted_mixture") {
      arguments$score <- fitted_mixture(as.numeric(words))
    } else if (key == "bounds") {
      arguments$bounds <- setNames(list(as.numeric(words[2:3])), as.numeric(words[1]) + 1)
    } else {
      arguments[[sub("scores", "score", key)]] <- as_argument(words)
    }
  }
  arguments
}

with_labels <- function(table, words) {
  frame <- as.data.frame(table)
  column <- as.numeric(words[1]) + 1
  frame[[column]] <- words[-1][table[, column] + 1]
  frame
}

for (block in blocks[!is_table]) {
  lines <- setNames(lapply(block, `[`, -1), vapply(block, `[`, "", 1))
  test_that(paste("the vector", lines$case, "holds"), {
    arguments <- arguments_of(lines)
    paired <- "paired" %in% names(lines)
    for (sample in if (!is.null(lines$levels)) c("x", if (!paired) "y")) {
      arguments[[sample]] <- with_labels(arguments[[sample]], lines$levels)
    }
    test <- if (paired) independence_test else two_sample_test
    if (is.null(lines[["y"]])) test <- gof_test
    if (!is.null(lines$refuse)) {
      return(expect_refusal(do.call(test, arguments), paste0(lines$refuse, ": ")))
    }
    result <- do.call(test, arguments)
    points <- if (paired) cbind(arguments$x, arguments$y) else arguments$x
    for (words in lines[names(lines) == "expect"]) {
      found <- switch(words[1],
        p_value = result$p.value,
        tested_rows = sum(result$rows$tested),
        witness = predict(result, points)[1],
        location = unlist(result$locations$point[1, ]),
        column_p_values = result$columns$p.value,
        result[[words[1]]]
      )
      expected <- as.numeric(words[-(1:2)])
      expect_length(found, length(expected))
      close <- found == expected | abs(found - expected) <= as.numeric(words[2])
      expect_true(all(close), label = words[1])
    }
  })
}
