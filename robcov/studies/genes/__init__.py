"""Which gene a row or a name means, and sets of genes."""
