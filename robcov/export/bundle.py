"""Every file of an analysis, each made when it is asked for. The page and `--out` both draw on this."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial
from itertools import compress
from os import PathLike
from pathlib import Path

import pandas as pd

from robcov.export import tables
from robcov.export.folder import write_folder, zipped
from robcov.export.graphml import graphml
from robcov.export.latex import latex
from robcov.export.modules import module_makers
from robcov.export.saved import analysis_toml, held_tables
from robcov.lazy import cached_property
from robcov.networks import evidence as resampled
from robcov.networks.analysis import Analysis
from robcov.networks.counts import counts_table
from robcov.networks.genes.centrality import gene_roles
from robcov.networks.genes.gene_choice import has_module
from robcov.settings.view import View

MAX_DENSE_GENES = 1000
SCRIPT = '''"""Repeats the analysis that is saved beside this script."""

from pathlib import Path

from robcov.export import open_analysis

analysis = open_analysis(Path(__file__).with_name("analysis.toml"))
print(analysis.counts.to_string(index=False))
print(analysis.edges.to_string(index=False))
'''


@dataclass(frozen=True, eq=False)
class Bundle:
    """`folder` is where the files will lie, so that analysis.toml can find its inputs from there."""

    analysis: Analysis
    evidence: bool = True
    covariance: bool = False
    folder: Path | None = None
    view: View = field(default_factory=View)

    @property
    def makers(self) -> dict[str, Callable[[], bytes]]:
        """All files by name. The evidence is computed here, since it decides which tables there are."""
        extra = self.evidence_tables.items()
        return self.main_makers | {name: partial(tables.csv_bytes, table) for name, table in extra}

    @property
    def main_makers(self) -> dict[str, Callable[[], bytes]]:
        """The files that every analysis has. Listing them estimates nothing."""
        analysis, methods = self.analysis, self.analysis.settings.methods
        return {
            **{f"{name}.csv": partial(self._csv, name) for name in self._tables},
            **{f"precision_{method}.csv": partial(self._precision, method) for method in methods},
            **{f"network_{method}.graphml": partial(self._graphml, method) for method in methods},
            "tables.xlsx": self._workbook,
            "counts.tex": partial(latex, analysis),
            "network.svg": lambda: self._svg,
            **{f"network.{kind}": partial(self._picture, kind) for kind in ("pdf", "png")},
            **(module_makers(analysis) if has_module(analysis) else {}),
            "report.html": self._report,
            "analysis.toml": partial(analysis_toml, analysis, self.folder, self.view),
            "repeat.py": SCRIPT.encode,
            **{file.name: partial(bytes, content) for file, content in held_tables(analysis).items()},
        }

    @staticmethod
    def holds_evidence(name: str) -> bool:
        return name in ("edges.csv", "tables.xlsx", "report.html") or name.endswith(".graphml")

    def zipped(self) -> bytes:
        return zipped(self.makers)

    @cached_property
    def edges(self) -> pd.DataFrame:
        return resampled.edges_with_frequency(self.analysis) if self.evidence else self.analysis.edges

    @cached_property
    def genes(self) -> pd.DataFrame:
        membership = self.analysis.membership
        pathways = ["; ".join(compress(membership.pathways, row)) for row in membership.matrix]
        parts = [gene_roles(network).assign(pathways=pathways) for network in self.analysis.networks]
        return pd.concat(parts, ignore_index=True)

    @cached_property
    def evidence_tables(self) -> dict[str, pd.DataFrame]:
        return resampled.evidence_tables(self.analysis) if self.evidence else {}

    @cached_property
    def findings(self) -> dict[str, list[str]]:
        return resampled.evidence_summary(self.analysis) if self.evidence else {}

    @property
    def _tables(self) -> dict[str, Callable[[], pd.DataFrame]]:
        analysis = self.analysis
        found = {
            "counts": lambda: analysis.counts,
            "counts_equal_lambda": lambda: analysis.counts_equal_lambda,
            "edges": lambda: self.edges,
            "genes": lambda: self.genes,
        }
        if self.covariance:
            networks = partial(tables.covariance_networks, analysis)
            found["covariance_counts"] = lambda: counts_table(networks(), analysis.membership)
            found["covariance_edges"] = lambda: pd.concat([network.edges for network in networks()])
        return found

    def _csv(self, name: str) -> bytes:
        return tables.csv_bytes(self._tables[name]())

    def _workbook(self) -> bytes:
        extra = {name.removesuffix(".csv"): table for name, table in self.evidence_tables.items()}
        return tables.workbook({name: make() for name, make in self._tables.items()} | extra)

    def _precision(self, method: str) -> bytes:
        matrix = self.analysis.precision(method)
        shape = tables.precision_table if len(matrix) <= MAX_DENSE_GENES else tables.precision_entries
        return tables.csv_bytes(shape(matrix))

    def _graphml(self, method: str) -> bytes:
        genes, edges = (
            each[each["method"] == method].drop(columns="method") for each in (self.genes, self.edges)
        )
        return graphml(method, genes, edges)

    def _picture(self, kind: str) -> bytes:
        from robcov.export.figures.figure import network_figure

        return network_figure(self.analysis, kind, self.view)

    @cached_property
    def _svg(self) -> bytes:
        return self._picture("svg")

    def _report(self) -> bytes:
        from robcov.export.report.page import report

        return report(self.analysis, self.view, self._svg, self.edges, self.findings, self.evidence_tables)


def gathered_bundle(analysis: Analysis, covariance: bool, view: View | None = None) -> Bundle:
    """Do the slow part now, so that every file is then quick to make."""
    bundle = Bundle(analysis, True, covariance, view=view or View())
    _ = bundle.edges, bundle.evidence_tables, bundle.findings
    return bundle


def export(
    analysis: Analysis, folder: str | PathLike[str], *, evidence: bool | None = None, covariance: bool = False
) -> list[str]:
    """Write what `--out` writes, and return the names of the files.

    Parameters
    ----------
    analysis : Analysis
    folder : path
    evidence : bool, default=None
        By default it is included if it is quick.
    covariance : bool, default=False

    Examples
    --------
    >>> "edges.csv" in robcov.export.export(analysis, "out", evidence=False)
    True
    """
    evidence = resampled.is_quick(analysis) if evidence is None else evidence
    return write_folder(Path(folder), Bundle(analysis, evidence, covariance, Path(folder)).makers)
