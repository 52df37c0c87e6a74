"""From the prepared study to what the methods see of it."""

from collections.abc import Sequence

import numpy as np

from robcov.estimators.observations import Observations
from robcov.studies import GeneTable, PreparedStudy


def observe_table(table: GeneTable) -> Observations:
    return Observations(table.expression.to_numpy(dtype=np.float64), table.subjects)


def observe_genes(prepared: PreparedStudy, genes: Sequence[str]) -> Observations:
    """Any genes of the study, in this order, as an analysis of them would see them."""
    return Observations(prepared.genes(list(genes)).to_numpy(dtype=np.float64), prepared.subjects)
