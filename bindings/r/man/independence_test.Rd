\name{independence_test}
\alias{independence_test}
\title{Are Two Variables Independent?}
\description{A permutation test for any kind of dependence between two sets of columns.}
\usage{
independence_test(x, y, method = NULL, ...)
}
\arguments{
\item{x, y}{Vectors, matrices or data frames, as in \code{\link{two_sample_test}}, whose rows go
  together.}
\item{method}{\code{"auto"} takes linear time, and names the columns and pairs that depend, with their
  strength and form. \code{"nfsic"} and \code{"fsic"} look at a few places, and \code{"hsic"} compares all
  pairs of rows. By default it is the first of these that takes all the options given.}
\item{...}{Any of the \link{test_options}, such as \code{given} or \code{weights}.}
}
\value{A \code{\link{samedist_test}}, whose columns are those of \code{x} and then those of \code{y}.}
\examples{
set.seed(1)
independence_test(quakes[c("lat", "long", "mag")], quakes[c("depth", "stations")])$pairs
independence_test(iris$Sepal.Width, iris$Petal.Length, given = iris$Species)
}
