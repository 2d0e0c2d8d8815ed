\name{expect_same_distribution}
\alias{expect_same_distribution}
\title{Expect Samples to Share a Distribution}
\description{An assertion for test suites, which shows the test's report when it fails.}
\usage{
expect_same_distribution(x, ..., alpha = NULL)
}
\arguments{
\item{x, ...}{The samples and options of \code{\link{two_sample_test}}, in any of its forms.}
\item{alpha}{The level; by default 0.0001, so that a correct program all but never fails.}
}
\details{
It fails if the samples differ, or if they are too few for the test to have rejected. With a
\code{tolerance}, it passes only if their distance is shown to be within that.

If \pkg{testthat} is loaded, this is one of its expectations. Otherwise a failure is an error of class
\code{"samedist_assertion"}, whose field \code{result} is the result.
}
\value{The \code{\link{samedist_test}}, invisibly.}
\examples{
set.seed(1)
expect_same_distribution(rexp(1000), -log(runif(1000)))
expect_same_distribution(rbinom(5000, 1000, 0.005), rpois(5000, 5), tolerance = 0.1)
}
