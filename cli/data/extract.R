# Writes the tables of this folder, but for the penguins, from the R packages that README.md names.
write <- function(table, name) write.csv(table, name, row.names = FALSE, quote = FALSE)

write(sleep, "sleep.csv")

data(CPS1988, package = "AER")
set.seed(1)
write(CPS1988[sample(nrow(CPS1988), 3000), c("wage", "education", "region")], "wages.csv")

data(api, package = "survey")
apistrat$pw <- round(apistrat$pw, 2)
write(apistrat[c("stype", "enroll", "api00", "pw")], "schools-stratified.csv")
write(apisrs[c("stype", "enroll", "api00")], "schools-random.csv")

draws <- unclass(posterior:::draws_eight_schools)
values <- signif(apply(draws[, , c("mu", "tau", "theta[1]")], 3, c), 5)
counts <- data.frame(.chain = rep(1:4, each = 100), .iteration = 1:100, .draw = 1:400)
write(cbind(counts, values), "draws.csv")
