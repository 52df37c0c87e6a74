# Rscript wgcna_modules.R VALUES N_SAMPLES N_GENES OUT: the seconds of CPU, then each gene's module.
suppressMessages(library(WGCNA))
arguments <- commandArgs(TRUE)
shape <- as.integer(arguments[2:3])
values <- matrix(readBin(arguments[1], "double", prod(shape)), shape[1], byrow = TRUE)
spent <- system.time(found <- blockwiseModules(
  values, power = 12, networkType = "signed", corType = "bicor", minModuleSize = 20,
  numericLabels = TRUE, nThreads = 1
))
writeLines(as.character(c(spent[["user.self"]] + spent[["sys.self"]], found$colors)), arguments[4])
