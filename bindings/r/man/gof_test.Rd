\name{gof_test}
\alias{gof_test}
\alias{gaussian_model}
\alias{mixture_model}
\alias{rbm_model}
\alias{fitted_mixture}
\title{Does a Sample Fit a Model?}
\description{
A test of goodness of fit. The model enters through its score, the gradient of its log density, so it
needs no normalising constant; or else through each column's distribution function.
}
\usage{
gof_test(x, score = NULL, method = NULL, ...,
  cdf = NULL, cdf_below = NULL, args = list(), discrete = FALSE)

gaussian_model(mean, covariance)
mixture_model(weights, means, covariances)
rbm_model(weights, visible_bias, hidden_bias)
fitted_mixture(components)
}
\arguments{
\item{x}{A numeric vector, matrix or data frame, with an observation in each row and no \code{NA}.}
\item{score}{A function from one row to the score there, the scores of all rows in the shape of
  \code{x}, or one of the four models.}
\item{method}{\code{"auto"} takes linear time, and names the columns, pairs and directions that misfit.
  \code{"fssd"} looks at a few places, \code{"ksd"} compares all pairs of rows, and \code{"lks"} only some.
  By default it is the first of these that takes all the options given.}
\item{...}{Any of the \link{test_options}. A model, or scores without names, must follow the columns in
  use: less any that are left out, and in the order of \code{columns} if that is given.}
\item{cdf}{In place of \code{score}: a function such as \code{\link{pgamma}} from a column's values to
  \eqn{P(X \le x)}{P(X <= x)}, a list with one for each column, or those probabilities in the shape of
  \code{x}. Each column is tested alone. A named list goes by name.}
\item{cdf_below}{The same for \eqn{P(X < x)}, which a model with discrete values needs.}
\item{args}{Further arguments for those functions.}
\item{discrete}{\code{TRUE}, for all columns or for each, where \code{cdf} is a function on the whole
  numbers. It then gives \code{cdf_below} too.}
\item{mean, covariance}{A normal distribution's parameters, in the order of the columns of \code{x}.}
\item{weights}{For a mixture, each component's weight. For a Gaussian-Bernoulli restricted Boltzmann
  machine with hidden units of -1 and 1, a matrix with a row for each visible unit.}
\item{means}{A matrix with a row for each component.}
\item{covariances}{A list with a matrix for each component.}
\item{visible_bias, hidden_bias}{A number for each unit.}
\item{components}{The number of normal distributions to fit.}
}
\details{
With a score, the model's density must be smooth. Where it ends at an edge, say so with the option
\code{bounds}; without it, \code{"auto"} takes a column that runs up against 0 or 1 to end there. The
other methods need a density that falls to zero at any edge. \strong{The model must not
have been fitted to the rows being tested}, or the p-value is wrong. \code{fitted_mixture} is the
exception: the test fits it, and allows for that.
}
\value{\code{gof_test} returns a \code{\link{samedist_test}}, and the others a model for it.}
\examples{
set.seed(1)
heavy_tailed <- rt(1000, df = 3)
gof_test(heavy_tailed, function(x) -x)
gof_test(heavy_tailed, cdf = pt, args = list(df = 3))
gof_test(rpois(200, 3), cdf = function(k) ppois(k, 3), discrete = TRUE)
gof_test(2 + rexp(200), function(x) -1, bounds = c(2, Inf))

gof_test(faithful, fitted_mixture(1), resamples = 199)
}
