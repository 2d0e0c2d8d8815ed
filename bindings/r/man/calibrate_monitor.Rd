\name{calibrate_monitor}
\alias{calibrate_monitor}
\alias{watch}
\alias{accept_change}
\alias{plot.samedist_monitor}
\alias{print.samedist_monitor}
\title{Watch a Stream for a Change}
\description{
\code{calibrate_monitor} learns what is normal. \code{watch} takes new rows and returns the monitor as
it stands after them, so assign its value. A monitor is plain data, and can be saved at any row.
}
\usage{
calibrate_monitor(reference, ...)

watch(monitor, rows, final = FALSE)

accept_change(monitor)

\method{plot}{samedist_monitor}(x, ...)
}
\arguments{
\item{reference}{A vector, matrix or data frame of the stream at its normal, in the order it came. It
  needs at least 100 rows.}
\item{...}{\code{run_length}, the mean number of rows between false alarms; \code{kept_rows}, the most
  rows to learn cycles and relations from, while the rest set the limits; and \code{columns},
  \code{exclude}, \code{categorical}, \code{letter_case}, \code{seed}, \code{threads},
  \code{memory_limit} and \code{progress}, as in \link{test_options}. For \code{plot}, graphical
  parameters.}
\item{monitor, x}{A monitor.}
\item{rows}{The next rows, if there are any, with the reference's columns. Any cell may be \code{NA}.}
\item{final}{Whether the stream ends here for good. An alarm waits a few rows to see what kind of change
  it is, and \code{TRUE} raises one that is still waiting.}
}
\details{
\code{accept_change} takes the present state of every changed column as its new normal. Its level and
its noise are learned from the rows that follow, and a return to the old normal raises an alarm.

\code{print} says what was learned of each column. \code{plot} draws the scores, alarms and recoveries
of the last call of \code{watch}, with scores under a tenth of the threshold drawn at that height.

A monitor that version 0.1.0 calibrated runs as it did then. It refuses \code{NA} in a column that had
none in the reference, reports no recoveries, and cannot accept a change.
}
\value{
A monitor, with the components:
\item{alarms}{Those of the last call: the \code{row} of the stream, the \code{score}, all that has
  \code{moved} and not yet recovered, and the names of the \code{new} columns, which raised this alarm.}
\item{recoveries}{Those of the last call: the \code{row} of the stream, and the \code{column} that is
  back to normal.}
\item{scores}{The score after each row of the last call.}
\item{rows, score, threshold}{The rows taken so far, the score now, and the score that raises an alarm.}
\item{changed}{Whether the change behind any alarm has not yet been seen to end.}
\item{left_out}{The timestamps and keys that are not watched, with the reason for each.}
\item{model}{The bytes that firmware and the command read, for \code{\link{writeBin}}.}
}
\examples{
set.seed(1)
readings <- function(n, drift) data.frame(speed = rnorm(n), load = rnorm(n, drift))
monitor <- calibrate_monitor(readings(3000, 0), run_length = 2000)
monitor <- watch(monitor, rbind(readings(100, 0), readings(100, 4)))
monitor
plot(monitor)
watch(accept_change(monitor), readings(100, 4), final = TRUE)$alarms
}
