\name{samedist_test}
\alias{samedist_test}
\alias{print.samedist_test}
\alias{summary.samedist_test}
\alias{print.summary.samedist_test}
\alias{plot.samedist_test}
\alias{predict.samedist_test}
\alias{as.data.frame.samedist_test}
\alias{telling_rows}
\title{The Result of a Test}
\description{An \code{"htest"} that also says where the evidence lies. It is plain data, and can be saved.
\code{print} shows its report, and \code{summary} adds the first rows of its tables.}
\usage{
\method{summary}{samedist_test}(object, ...)

\method{plot}{samedist_test}(x, which = c("null", "witness", "groups", "distance"), ...)

\method{predict}{samedist_test}(object, newdata, type = c("witness", "surface", "score"), ...)

\method{as.data.frame}{samedist_test}(x, row.names = NULL, optional = FALSE, ...,
  what = c("test", "columns", "rows", "locations", "parts", "pairs", "directions",
    "groups", "standouts"))

telling_rows(result, count = 5)
}
\arguments{
\item{object, x, result}{A result.}
\item{which}{The panels: the null distribution, the witness at the tested rows (a point's area is its
  weight), each group's evidence, and each column's distance. By default the first two, with the groups if
  there are more than two, and the distance if there is a tolerance or no witness.}
\item{newdata}{Points in the data's own units. Without it, the test's own rows.}
\item{type}{\code{"witness"} is high where X is more common and low where Y is. For a method with
  locations, \code{"surface"} and \code{"score"} are the witness and score that a location would have
  at each point. Outside two-sample tests, the first two are the same at new points.}
\item{what}{One row for the test, or one of the tables below.}
\item{row.names, optional}{As in \code{\link{as.data.frame}}.}
\item{count}{How many rows of each sample to list, most telling first.}
\item{...}{For \code{plot}, graphical parameters.}
}
\value{
A result has these components. Those that its method has no use for are \code{NULL} or empty.
\item{statistic, p.value, method, data.name, parameter}{As in any \code{"htest"}.}
\item{report}{The text that \code{print} shows, which is also the command's.}
\item{verdict, rejected, alpha, threshold}{The decision, and the value that the statistic had to pass.}
\item{p_floor, at_floor}{The smallest p-value that was possible, and whether this is it.}
\item{estimate, conf.int}{The chance that a classifier ranks a new row of X above one of Y.}
\item{total_variation}{A lower confidence bound on the total variation distance.}
\item{columns}{How each column was read and, for \code{"auto"}, its adjusted p-value, its change
  and, for independence, its \code{strength} from 0 to 1. For samples, its \code{distance} and, with more
  than two, the \code{group} that stands out most.}
\item{groups}{Each sample's \code{name}, \code{rows}, \code{effective_rows}, adjusted p-value against the
  rest, and the \code{columns} in which it stands out.}
\item{standouts}{A row for each of those columns of each group, with its adjusted p-value and change.}
\item{design}{The number of \code{pairs} and of \code{strata}, whether a stratum's rows are only
  \code{matched} and not equal, and whether the rows are \code{weighted}.}
\item{distance, distance_interval, distance_column, distance_groups}{The largest gap between two samples'
  distribution functions, or shares of a label, in any one column; its confidence interval; and where it is.}
\item{tolerance, within_tolerance, rows_to_decide}{Whether the distance is within the tolerance:
  \code{TRUE}, \code{FALSE}, or \code{NA} for undecided, with about how many rows would decide.}
\item{check}{\code{"passed"}, \code{"failed"} or \code{"powerless"}; see
  \code{\link{expect_same_distribution}}.}
\item{pairs}{The pairs of columns that depend or misfit, strongest first: the \code{first} and
  \code{second} column, the adjusted p-value, the change and the strength.}
\item{directions}{The combinations of columns that misfit, with a matrix of \code{weights}.}
\item{left_out}{The timestamps and keys that were not used, with the reason for each.}
\item{rows}{Each row's number and witness, and whether it was tested instead of trained on. With
  weights or given columns, the \code{weight} that it counts for. With more than two groups,
  there is no witness.}
\item{locations}{Each location's score, witness, meaning and point, best first. Times and dates are
  \code{POSIXct}.}
\item{parts}{The statistics inside \code{"auto"}.}
\item{effective_rows}{The independent rows that each sample is worth.}
\item{observations}{Repeated rows, differences of precision, bounds that were assumed, and values outside
  the model's range, with the first one's \code{row}.}
\item{witness, surface}{Saved functions, which \code{\link{writeBin}} can write for C or the command.
  With given columns or more than two groups, there are none.}
\item{null_distribution, bandwidth, biased_statistic, block_length, loss_by_epoch}{Details of the method.}
\item{notes, method_name, seed, instruction_set}{What a reader should know, and how to repeat the test.}
}
\seealso{\code{\link{tidy.samedist_test}}, for \pkg{broom}.}
\examples{
set.seed(1)
result <- two_sample_test(cbind(Sepal.Length, Sepal.Width) ~ Species, iris,
  groups = c("versicolor", "virginica"))
summary(result)
plot(result)
predict(result, data.frame(Sepal.Length = c(5, 7.5), Sepal.Width = 3))
as.data.frame(result, what = "columns")
}
