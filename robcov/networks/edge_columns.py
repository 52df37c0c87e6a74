"""Every column of the table of edges. Hovers, cards, tables, GraphML and the report follow from these."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from robcov.networks import evidence
from robcov.networks.genes import known
from robcov.settings import Settings

if TYPE_CHECKING:
    from robcov.networks.analysis import Analysis


@dataclass(frozen=True)
class EdgeColumn:
    """`format` is printf's, or "percent". A `resampled` column is slow, and is added only on request.

    `compute` gives a value for each edge of `analysis.estimate(method)`, unless the estimate has the column.
    """

    title: str
    format: str = "%+.2f"
    compute: Callable[["Analysis", str], np.ndarray] | None = None
    resampled: bool = False
    in_lists: bool = False
    """Whether it stands beside each neighbour of a gene, where there is room for little."""
    applies: Callable[[Settings], bool] = lambda settings: True

    def text(self, value: Any) -> str:
        if pd.isna(value):
            return "–"
        if isinstance(value, bool | np.bool_):
            return "yes" if value else "no"
        return f"{value:.0%}" if self.format == "percent" else (self.format % value).replace("-", "−")


EDGE_COLUMNS = {
    "partial_correlation": EdgeColumn("Partial correlation", in_lists=True),
    "ci_low": EdgeColumn("Interval from"),
    "ci_high": EdgeColumn("Interval to"),
    "correlation": EdgeColumn("Correlation"),
    "p_value": EdgeColumn("p-value", "%.2g"),
    "q_value": EdgeColumn("q-value", "%.2g", in_lists=True),
    "kind": EdgeColumn("Pathways", "%s"),
    "known": EdgeColumn("Already known", "%s", known.is_known),
    "near_identical": EdgeColumn("Near-identical genes", "%s", known.is_near_identical),
    "replication": EdgeColumn(
        "In the second cohort",
        "%s",
        lambda analysis, method: evidence.confirm(analysis, method).replication,
        applies=lambda settings: settings.cohorts.confirm_in is not None,
    ),
    "confirmed": EdgeColumn(
        "Confirmed",
        "%s",
        lambda analysis, method: evidence.confirm(analysis, method).replication == "confirmed",
        applies=lambda settings: settings.cohorts.confirm_in is not None,
    ),
    "disputed": EdgeColumn(
        "Pooled studies disagree",
        "%s",
        lambda analysis, method: evidence.agreement(analysis, method).disputed,
        applies=lambda settings: bool(settings.cohorts.pool_with),
    ),
    "difference": EdgeColumn("Change in correlation"),
    "change": EdgeColumn("Change between the groups", "%s"),
    "frequency": EdgeColumn(
        "Halves that find it", "percent", evidence.selection_frequency, resampled=True, in_lists=True
    ),
}
