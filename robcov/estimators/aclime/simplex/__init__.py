"""The compiled parametric simplex method that solves ACLIME's linear programs."""
