\name{test_options}
\alias{test_options}
\alias{memory_bound}
\title{Options of the Tests, and the Memory They Need}
\description{
Every test takes these options by their full names. \code{NULL} means the default. An option that the
method would ignore is an error, and without a method, the test is the first that takes all the
options given. \code{memory_bound} gives the most bytes that a test allocates.
}
\usage{
memory_bound(method, rows, columns, ..., test = NULL)
}
\arguments{
\item{method}{The name of a method.}
\item{rows}{The rows, over all samples.}
\item{columns}{The columns, over both variables of an independence test. Count a categorical column
  once for each level, and a column with missing cells once more.}
\item{...}{The options below.}
\item{test}{Whose \code{"auto"} is meant: \code{"two_sample"}, as by default, \code{"gof"} or
  \code{"independence"}.}
}
\section{Designs}{
\code{clusters}, \code{pairs}, \code{given} and \code{weights} each name a column, or have an entry for each
row: sample after sample or, with a formula, in the order of \code{data}.
\describe{
\item{\code{clusters}}{Rows with the same label are one patient, device or other unit.}
\item{\code{pairs}}{Rows with the same label are a pair, or a matched set.}
\item{\code{paired}}{\code{TRUE} if each row goes with the row at the same place in the other samples.}
\item{\code{given}}{Compare only among rows that are alike in this. It may be several names, a matrix or a
  data frame. Strings are names unless one repeats.}
\item{\code{weights}}{What each row counts for. A sample without the named column has equal weights.}
\item{\code{tolerance}}{Decide whether the distance between the samples is below this, from 0 to 1.}
}}
\section{Options}{\describe{
\item{\code{columns}}{The only columns to use, by name or number, even if they are timestamps or keys.
  With a formula, numbers count the variables on its left.}
\item{\code{exclude}}{Columns to leave out.}
\item{\code{categorical}}{Columns whose numbers or dates are categories.}
\item{\code{letter_case}}{\code{"merge"} or \code{"keep"} labels that differ only in case. By default they
  are merged, unless one table has two of one or two letters, such as \code{"AA"} and \code{"Aa"}.}
\item{\code{bounds}}{For \code{\link{gof_test}} with a score: the least and greatest values that the model can
  give, such as \code{list(sigma = c(0, Inf))}. Pairs without names go by place. A row outside its bounds
  is misfit, and a score function is not called there.}
\item{\code{alpha}}{The level; 0.05.}
\item{\code{resamples}}{Permutations or other draws from the null; 999, or as many as \code{alpha}
  needs.}
\item{\code{seed}}{A whole number. By default it is drawn from R's generator, so that
  \code{\link{set.seed}} decides the result.}
\item{\code{threads}}{Threads to use; 1. The result does not depend on it.}
\item{\code{scale}}{\code{"pooled"} divides each column by a robust standard deviation.
  \code{"none"} keeps the units.}
\item{\code{block_length}}{By default, memory and repeats in the rows are noticed and allowed for.
  1 says that the rows are independent. \code{"auto"} says that they are a series, and a larger number
  that it remembers at least so many rows.}
\item{\code{interleaving}}{For two samples from one table: whether each of their rows went to \code{y},
  in the table's order. A formula sets it.}
\item{\code{null}}{\code{"resampled"}, or \code{"asymptotic"} for the large-sample limit.}
\item{\code{bandwidth}, \code{y_bandwidth}}{A number, \code{"median"} or \code{"trained"}. The second
  is that of \code{y} in an independence test.}
\item{\code{kernel}}{\code{"gaussian"} or \code{"imq"}, for \code{"ksd"} and \code{"lks"}.}
\item{\code{locations}}{One number says how many to learn. A matrix or data frame gives them.}
\item{\code{random_locations}}{\code{TRUE} draws them instead of learning them.}
\item{\code{ridge}}{Added to the feature covariance of \code{"me"} and \code{"nfsic"}.}
\item{\code{training_share}}{The share of rows to train on.}
\item{\code{hidden}, \code{epochs}, \code{batch}, \code{learning_rate}}{The classifier's layer widths,
  passes over the rows, rows in each step, and step size.}
\item{\code{refit}}{\code{TRUE} makes \code{"logit"} train on all rows, and again for each permutation.}
\item{\code{image}}{Height, width and perhaps channels, for a convolutional classifier. Each row then
  holds an image line by line, with each pixel's channels together.}
\item{\code{memory_limit}}{The bytes that the test may allocate.}
\item{\code{instruction_set}}{The widest vector instructions to use: \code{"portable"}, \code{"neon"},
  \code{"avx2"} or \code{"avx512"}.}
\item{\code{progress}}{A function of \code{(stage, done, total)}. It stops the test by raising an error.}
}}
\value{A number of bytes.}
\examples{
memory_bound("mmd", rows = 10000, columns = 16)

# Each chick was weighed many times, so chicks are the units, not rows.
set.seed(1)
two_sample_test(weight ~ Diet, ChickWeight, groups = c(1, 3), clusters = "Chick")
}
