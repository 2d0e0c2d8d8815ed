library(testthat)
library(samedist)

test_check("samedist")
