"""Tables 1 and 2 of Avella-Medina et al. (2018), for n = 200, p = 400 and 500 replications."""

import pandas as pd

from robcov.simulation.distributions import DISTRIBUTIONS

PILOTS = ("sample", "huber", "median-of-means", "kendall")
MEASURES = ("spectral", "max")
KEYS = ["table", "distribution", "measure", "pilot"]

# In the paper's order: a row for each distribution and measure, a mean and its standard error for each pilot.
_ROWS = [
    [(2.88, 0.04), (2.86, 0.04), (3.31, 0.05), (3.01, 0.07)],
    [(0.98, 0.09), (0.92, 0.09), (1.50, 0.14), (1.61, 0.23)],
    [(8.95, 0.53), (3.92, 0.06), (4.46, 0.24), (5.02, 0.06)],
    [(8.72, 0.55), (1.87, 0.05), (3.35, 0.74), (2.54, 0.04)],
    [(7.12, 0.17), (4.88, 0.05), (4.96, 0.06), (5.16, 0.06)],
    [(6.89, 0.18), (2.41, 0.04), (2.43, 0.04), (2.57, 0.04)],
    [(5.47, 0.23), (4.14, 0.06), (4.60, 0.05), (5.13, 0.06)],
    [(5.07, 0.27), (2.02, 0.05), (2.27, 0.05), (2.56, 0.04)],
    # Table 2
    [(2.62, 0.01), (2.61, 0.01), (2.59, 0.01), (2.59, 0.01)],
    [(1.05, 0.09), (1.02, 0.09), (1.85, 0.28), (2.90, 0.55)],
    [(2.54, 0.03), (2.26, 0.02), (2.43, 0.02), (2.41, 0.02)],
    [(2.66, 3.96), (0.81, 0.03), (1.02, 0.19), (1.01, 0.19)],
    [(2.27, 0.15), (1.97, 0.05), (2.08, 0.08), (2.12, 0.08)],
    [(1.40, 1.59), (0.97, 0.02), (1.05, 0.03), (0.96, 0.02)],
    [(2.65, 0.02), (2.01, 0.04), (2.12, 0.06), (2.10, 0.06)],
    [(9.65, 3.76), (0.97, 0.04), (2.16, 2.19), (0.92, 0.03)],
]


def printed_tables() -> pd.DataFrame:
    """A row for each cell. The paper's rank-based column stands under "kendall"."""
    index = pd.MultiIndex.from_product([(1, 2), DISTRIBUTIONS, MEASURES, PILOTS], names=KEYS)
    cells = [cell for row in _ROWS for cell in row]
    return pd.DataFrame(cells, index=index, columns=["printed", "printed_error"]).reset_index()
