\name{tidy.samedist_test}
\alias{tidy.samedist_test}
\alias{glance.samedist_test}
\title{A Result as a Tidy Table}
\description{Methods for the \code{tidy} and \code{glance} of \pkg{broom} and \pkg{generics}.}
\usage{
\method{tidy}{samedist_test}(x, what = "test", ...)

\method{glance}{samedist_test}(x, ...)
}
\arguments{
\item{x}{A \code{\link{samedist_test}}.}
\item{what}{\code{"test"} for one row, or one of the result's tables: \code{"columns"}, \code{"rows"},
  \code{"locations"}, \code{"parts"}, \code{"pairs"}, \code{"directions"}, \code{"groups"} or
  \code{"standouts"}.}
\item{...}{Not used.}
}
\value{
A tibble, or a data frame if \pkg{tibble} is not installed. The test's row has \code{estimate} (the AUC),
\code{statistic}, \code{p.value}, \code{parameter} (the resamples), \code{conf.low}, \code{conf.high} and
\code{method}. Those that the method lacks are \code{NA}, so rows of different methods stack.

\code{glance} adds \code{alpha}, \code{threshold}, \code{rejected}, \code{verdict}, the number of rows
\code{nobs}, the independent rows that they are worth, \code{effective.nobs}, and the \code{distance} with
\code{distance.low}, \code{distance.high} and \code{within.tolerance}.
}
\examples{
if (requireNamespace("generics", quietly = TRUE)) {
  set.seed(1)
  result <- two_sample_test(. ~ Species, iris, groups = c("versicolor", "virginica"))
  print(generics::glance(result))
  print(generics::tidy(result, "columns"))
}
}
