\name{independence_test}
\alias{independence_test}
\title{Are Two Variables Independent?}
\description{A permutation test for any kind of dependence between two sets of columns.}
\usage{
independence_test(x, y, method = "nfsic", ...)
}
\arguments{
\item{x, y}{Vectors, matrices or data frames, as in \code{\link{two_sample_test}}, whose rows go
  together.}
\item{method}{\code{"nfsic"} and \code{"fsic"} take linear time and return the values that occur
  together most unlike chance. \code{"hsic"} compares all pairs of rows, and suits small samples.}
\item{...}{Any of the \link{test_options}.}
}
\value{A \code{\link{samedist_test}}, whose columns are those of \code{x} and then those of \code{y}.}
\examples{
set.seed(1)
independence_test(quakes[c("lat", "long")], quakes["depth"])$locations[1, ]
}
