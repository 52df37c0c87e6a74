"""The `robcov` command: flags in, calls down."""
