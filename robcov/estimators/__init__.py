"""Arrays in, matrices out: one module a method. The public names are those of `robcov`."""
