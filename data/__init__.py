"""The demo studies, gene sets and gene names that ship with robcov."""
