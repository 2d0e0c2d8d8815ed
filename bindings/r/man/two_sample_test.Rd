\name{two_sample_test}
\alias{two_sample_test}
\alias{two_sample_test.default}
\alias{two_sample_test.formula}
\title{Do Two or More Samples Share a Distribution?}
\description{
A permutation test for any difference between tables, which also says how large the difference
is and where it lies.
}
\usage{
two_sample_test(x, ...)

\method{two_sample_test}{default}(x, y, method = NULL, ...)

\method{two_sample_test}{formula}(formula, data = NULL, groups = NULL, method = NULL, ...)
}
\arguments{
\item{x, y}{Vectors, matrices or data frames, with an observation in each row. Without \code{y},
  \code{x} holds all the samples: a list of them, an array of draws (iterations by chains by variables,
  as from \pkg{posterior} and \pkg{rstan}), a \code{draws_list}, or an \code{mcmc.list} of \pkg{coda}.}
\item{method}{\code{"auto"} fuses several statistics and names the columns that changed.
  \code{"logit"} and \code{"accuracy"} train a classifier. \code{"mmd"} and \code{"energy"} compare
  all pairs of rows. \code{"ume"} and \code{"me"} take linear time and return the places where the
  samples differ most. By default it is the first of these that takes all the options given.
  More than two samples need \code{"auto"}, \code{"mmd"} or \code{"energy"}.}
\item{formula}{\code{. ~ group} for all other columns, \code{. - id ~ group} to leave some out,
  \code{cbind(a, b) ~ group} for some, or \code{a ~ group} for one. A variable that it names is used
  even if it is a timestamp or a key.}
\item{data}{A data frame with the formula's variables.}
\item{groups}{The values of the group to compare, in order. By default all its levels, so that of two
  X is the first.
  Rows with any other value, or none, are left out.}
\item{...}{Any of the \link{test_options}, such as \code{paired}, \code{given}, \code{weights} or
  \code{tolerance}.}
}
\details{
If both samples have column names, columns are matched by name. Categories are matched by label, whatever
their letter case and spacing. Whatever \code{\link{is.na}} flags is a missing cell, and so is blank text.
How often cells are missing is part of what is compared.

\tabular{ll}{
\strong{Column} \tab \strong{Read as} \cr
numeric \tab Numbers \cr
factor, character, logical \tab Categories \cr
\code{Date}, \code{POSIXct}, \code{POSIXlt} \tab Times, in seconds \cr
\code{difftime} \tab Durations, in seconds \cr
\code{hms} \tab Times of day, in seconds \cr
\code{units} \tab Numbers in the unit of \code{x}. One that cannot be converted, or none, is an error \cr
\code{integer64} \tab Numbers
}

If doubles would blur an \code{integer64} column, it is counted from the least value in \code{x}, and the
report shows that origin. If they would merge its values even then, it is read as categories.

Two samples nearly always differ in when they were taken and how their rows are numbered. So times, keys
and counters are left out, and named in the result, unless \code{columns} asks for them or there is
nothing else. A constant column, or one of nearly all distinct labels, is left out and named too.

A matrix of doubles is read where it lies. Bad input raises an error of class
\code{"samedist_error"}, with the fields \code{argument}, \code{row} and \code{column}.
}
\value{A \code{\link{samedist_test}}.}
\examples{
set.seed(1)
two_sample_test(. ~ Species, iris, groups = c("versicolor", "virginica"))

deep <- quakes$depth > 300
two_sample_test(quakes[deep, 4:5], quakes[!deep, 4:5], method = "energy")

two_sample_test(. ~ Species, iris)$groups
two_sample_test(extra ~ group, sleep, pairs = "ID")
two_sample_test(len ~ supp, ToothGrowth, given = "dose")
}
