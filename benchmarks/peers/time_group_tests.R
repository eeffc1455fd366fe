# Prints the seconds of vegan's PERMANOVA plus dispersion test, without loading time.
# Arguments: a square matrix of binary doubles, and a file with one group a line.
suppressPackageStartupMessages(library(vegan))
paths <- commandArgs(TRUE)
groups <- factor(readLines(paths[2]))
distances <- as.dist(matrix(readBin(paths[1], "double", length(groups)^2), length(groups)))
seconds <- system.time({
  adonis2(distances ~ groups, permutations = 999)
  permutest(betadisper(distances, groups), permutations = 999)
})
cat(seconds[["elapsed"]], "\n")
