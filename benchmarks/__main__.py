"""Time every feature beside its peer, and print a Markdown table.

python -m benchmarks [NAME]...
"""

import sys
from importlib import import_module

from benchmarks.timing import Comparison

NAMES = (
    "solver",
    "pipeline",
    "kendall",
    "stable_speed",
    "features",
    "large",
    "edge_tests",
    "groups",
    "modules",
    "reading",
    "commands",
    "browser",
    "interfaces",
)


def figure(value: float) -> str:
    return f"{value:,.0f}" if value >= 100 else f"{value:.3g}"


def ratio(peer_over_ours: float, unit: str) -> str:
    """In words of time or memory alone: sooner is not better where the answers differ."""
    what = "time" if unit == "s" else "size"
    if peer_over_ours >= 1.05:
        return f"1/{figure(peer_over_ours)} of its {what}"
    return f"{figure(1 / peer_over_ours)} times its {what}"


def row(result: Comparison) -> str:
    achieved, target, unit = result.peer / result.ours, result.target, result.unit
    missed = f"misses the goal, {ratio(target, unit)}" if target and achieved < target else ""
    cells = [
        result.work,
        f"{figure(result.ours)} {unit}",
        f"{result.peer_name}, {figure(result.peer)} {unit}",
        ratio(achieved, unit),
        "; ".join(filter(None, [result.note, missed])),
    ]
    return f"| {' | '.join(cells)} |"


if __name__ == "__main__":
    print("| work | robcov | peer | ratio | note |\n|---|---|---|---|---|")
    for name in sys.argv[1:] or NAMES:
        for comparison in import_module(f"benchmarks.{name}").run():
            print(row(comparison), flush=True)
