"""The nearest semidefinite matrix, in the max norm (5) or the spectral norm (4)."""
