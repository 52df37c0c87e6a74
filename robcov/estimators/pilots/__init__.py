"""Pilot estimators of the covariance, which ACLIME and thresholding start from."""
