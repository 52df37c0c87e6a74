"""The trimmed covariance of Rico and Oliveira (2023)."""
