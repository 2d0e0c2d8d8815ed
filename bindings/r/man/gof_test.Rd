\name{gof_test}
\alias{gof_test}
\alias{gaussian_model}
\alias{mixture_model}
\alias{rbm_model}
\alias{fitted_mixture}
\title{Does a Sample Fit a Model?}
\description{
A Stein test of goodness of fit. The model enters through its score, the gradient of its log density,
so it needs no normalising constant.
}
\usage{
gof_test(x, score, method = "fssd", ...)

gaussian_model(mean, covariance)
mixture_model(weights, means, covariances)
rbm_model(weights, visible_bias, hidden_bias)
fitted_mixture(components)
}
\arguments{
\item{x}{A numeric vector, matrix or data frame, with an observation in each row and no \code{NA}.}
\item{score}{A function from one row to the score there, the scores of all rows in the shape of
  \code{x}, or one of the four models.}
\item{method}{\code{"fssd"} takes linear time and returns the places where the model is most wrong.
  \code{"ksd"} compares all pairs of rows, and \code{"lks"} only some.}
\item{...}{Any of the \link{test_options}. A model, or scores without names, must follow the columns in
  use: less any that are left out, and in the order of \code{columns} if that is given.}
\item{mean, covariance}{A normal distribution's parameters, in the order of the columns of \code{x}.}
\item{weights}{For a mixture, each component's weight. For a Gaussian-Bernoulli restricted Boltzmann
  machine with hidden units of -1 and 1, a matrix with a row for each visible unit.}
\item{means}{A matrix with a row for each component.}
\item{covariances}{A list with a matrix for each component.}
\item{visible_bias, hidden_bias}{A number for each unit.}
\item{components}{The number of normal distributions to fit.}
}
\details{
The model's density must be smooth, and fall to zero at any edge of its support. \strong{It must not
have been fitted to the rows being tested}, or the p-value is wrong. \code{fitted_mixture} is the
exception: the test fits it, and allows for that.
}
\value{\code{gof_test} returns a \code{\link{samedist_test}}, and the others a model for it.}
\examples{
set.seed(1)
heavy_tailed <- rt(1000, df = 3)
gof_test(heavy_tailed, function(x) -x)$locations

gof_test(faithful, fitted_mixture(1), resamples = 199)
}
