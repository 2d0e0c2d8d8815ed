# From one object that holds several samples to a named list of them.

samples_in <- function(x) {
  samples <- if (length(dim(x)) == 3) {
    chains_of_array(x)
  } else if (inherits(x, c("mcmc.list", "draws_list"))) {
    as_chains(lapply(unclass(x), plain_chain))
  } else if (is.list(x) && !is.data.frame(x)) {
    named_samples(x)
  } else {
    refuse("y", "it is missing, and x is not a list of samples, an array of draws or a formula")
  }
  if (length(samples) < 2) refuse("x", "two samples are needed, but it holds ", length(samples))
  samples
}

# Iterations by chains by variables, as posterior and rstan have them.
chains_of_array <- function(draws) {
  draws <- unclass(draws)
  chain <- function(at) {
    matrix(draws[, at, ], dim(draws)[1], dim(draws)[3], dimnames = list(NULL, dimnames(draws)[[3]]))
  }
  as_chains(lapply(seq_len(dim(draws)[2]), chain))
}

# coda's chain is a matrix with a class, and posterior's is a list of variables.
plain_chain <- function(chain) if (is.list(chain)) list2DF(chain) else unclass(chain)

as_chains <- function(chains) stats::setNames(chains, sprintf("chain %d", seq_along(chains)))

named_samples <- function(samples) {
  names <- if (is.null(names(samples))) character(length(samples)) else names(samples)
  blank <- is.na(names) | !nzchar(names)
  names[blank] <- sprintf("sample %d", which(blank))
  stats::setNames(as.list(samples), make.unique(names))
}

# A table for each sample, in the units of the first.
as_tables <- function(samples) {
  first <- as_table(samples[[1]], names(samples)[1])
  later <- Map(as_table, samples[-1], names(samples)[-1], MoreArgs = list(like = first))
  c(list(first), unname(later))
}
