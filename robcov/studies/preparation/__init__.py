"""From a study as stored to the table of genes that is analysed."""
