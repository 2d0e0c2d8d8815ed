# Times the R call against the core, and against the energy package. See run.sh.
library(samedist)
dyn.load(commandArgs(TRUE))
set.seed(1)
x <- matrix(rnorm(16000), 1000)
y <- matrix(rnorm(16000), 1000)

cpu_seconds <- function(call, times) {
  sum(system.time(for (time in seq_len(times)) call(), gcFirst = FALSE)[1:2]) / times
}
core <- function() .C("core_energy", x, y, p_value = 0)$p_value
ours <- function(...) two_sample_test(x, y, "energy", seed = 0, ...)
stopifnot(core() == ours()$p.value)
turns <- replicate(30, c(cpu_seconds(core, 10), cpu_seconds(ours, 10)))
seconds <- median(turns[2, ])
cat(sprintf("R: %.1f ms, %.3f times the core's\n", 1e3 * seconds, median(turns[2, ] / turns[1, ])))

theirs <- NULL
peer <- function() theirs <<- energy::eqdist.etest(rbind(x, y), c(1000, 1000), R = 999)
slow <- cpu_seconds(peer, 1)
cat(sprintf("energy::eqdist.etest: %.2f s, %.0f times ours\n", slow, slow / seconds))
statistic <- ours(scale = "none")$statistic * 1000 * 1000 / 2000
cat(sprintf("statistic: %.5f, and ours %.5f\n", theirs$statistic, statistic))
