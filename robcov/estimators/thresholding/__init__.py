"""Adaptive thresholding of a covariance, (3)."""
