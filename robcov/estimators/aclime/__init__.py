"""ACLIME, (6)-(9) of Avella-Medina et al. (2018): the estimator, its exact path and its tuning."""
