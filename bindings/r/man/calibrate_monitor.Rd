\name{calibrate_monitor}
\alias{calibrate_monitor}
\alias{watch}
\alias{print.samedist_monitor}
\title{Watch a Stream for a Change}
\description{
\code{calibrate_monitor} learns what is normal. \code{watch} takes new rows and returns the monitor as
it stands after them, so assign its value. A monitor is plain data, and can be saved at any row.
}
\usage{
calibrate_monitor(reference, ...)

watch(monitor, rows)
}
\arguments{
\item{reference}{A vector, matrix or data frame of the stream at its normal, in the order it came.}
\item{...}{\code{run_length}, the mean number of rows between false alarms, which can be no more than
  the reference has; and \code{columns}, \code{exclude}, \code{categorical}, \code{letter_case},
  \code{seed}, \code{threads}, \code{memory_limit} and \code{progress}, as in \link{test_options}.}
\item{monitor}{A monitor.}
\item{rows}{The next rows, with the reference's columns. A cell may be missing only in a column that
  had missing cells in the reference.}
}
\value{
A monitor, with the components:
\item{alarms}{Those of the last call: the \code{row} of the stream, the \code{score}, and what \code{moved}.}
\item{scores}{The score after each row of the last call.}
\item{rows, score, threshold}{The rows taken so far, the score now, and the score that raises an alarm.}
\item{changed}{Whether the change behind the last alarm is still there.}
\item{left_out}{The timestamps and keys that are not watched, with the reason for each.}
\item{model}{The bytes that firmware and the command read, for \code{\link{writeBin}}.}
}
\examples{
set.seed(1)
readings <- function(n, drift) data.frame(speed = rnorm(n), load = rnorm(n, drift))
monitor <- calibrate_monitor(readings(3000, 0), run_length = 2000)
monitor <- watch(monitor, readings(100, 0))
watch(monitor, readings(100, 2))
}
