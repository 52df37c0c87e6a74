"""Table 3 in words and figures, as the page shows it."""

from collections.abc import Sequence

from robcov.estimators.catalogue import title
from robcov.estimators.network import Network
from robcov.settings import Tuning

HEADER = ("Method", "Within", "Between", "Total", "% within", "By chance", "λ")


def caption(tuning: Tuning) -> str:
    if tuning.lam:
        return f"Equal tuning parameters, λ = {tuning.lam:g}"
    if tuning.edges:
        return f"Top {tuning.edges:,} connections"
    return f"As many as the data support at a false discovery rate of {100 * tuning.fdr:.3g}%"


def rows(networks: Sequence[Network], chance_share: float) -> list[list[str]]:
    def row(network: Network) -> list[str]:
        within, total = int(network.within.sum()), len(network)
        counts = [f"{count:,}" for count in (within, total - within, total)]
        shares = [f"{within / total:.0%}" if total else "–", f"{chance_share:.0%}"]
        return [title(network.method), *counts, *shares, f"{network.lam:.2f}" if network.lam else "none"]

    return list(map(row, networks))
