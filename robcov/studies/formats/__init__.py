"""Reading files, of whichever kind their content shows them to be."""
