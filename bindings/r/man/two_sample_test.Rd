\name{two_sample_test}
\alias{two_sample_test}
\alias{two_sample_test.default}
\alias{two_sample_test.formula}
\title{Do Two Samples Share a Distribution?}
\description{
A permutation test for any difference between two tables, which also says how large the difference
is and where it lies.
}
\usage{
two_sample_test(x, ...)

\method{two_sample_test}{default}(x, y, method = "auto", ...)

\method{two_sample_test}{formula}(formula, data = NULL, groups = NULL, method = "auto", ...)
}
\arguments{
\item{x, y}{Vectors, matrices or data frames, with an observation in each row.}
\item{method}{\code{"auto"} fuses several statistics and names the columns that changed.
  \code{"logit"} and \code{"accuracy"} train a classifier. \code{"mmd"} and \code{"energy"} compare
  all pairs of rows. \code{"ume"} and \code{"me"} take linear time and return the places where the
  samples differ most.}
\item{formula}{\code{. ~ group} for all other columns, \code{. - id ~ group} to leave some out,
  \code{cbind(a, b) ~ group} for some, or \code{a ~ group} for one.}
\item{data}{A data frame with the formula's variables.}
\item{groups}{The two values of the group to compare, as X and Y. Needed if it has more than two.
  Rows with any other value, or none, are left out.}
\item{...}{Any of the \link{test_options}.}
}
\details{
Columns hold numbers, factors, text, logical values, dates, times or durations. If both samples have
column names, columns are matched by name. Categories are matched by label. \code{NA} and empty text
are missing cells, and how often cells are missing is part of what is compared. A constant column, or
one of nearly all distinct labels, is left out and named in the result.

A matrix of doubles is read where it lies. Bad input raises an error of class
\code{"samedist_error"}, with the fields \code{argument}, \code{row} and \code{column}.
}
\value{A \code{\link{samedist_test}}.}
\examples{
set.seed(1)
two_sample_test(. ~ Species, iris, groups = c("versicolor", "virginica"))

deep <- quakes$depth > 300
two_sample_test(quakes[deep, 4:5], quakes[!deep, 4:5], method = "energy")
}
