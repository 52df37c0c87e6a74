"""The files of a study's modules, and their part of the report."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

import pandas as pd

from robcov.export import tables
from robcov.export.saved import analysis_toml, held_tables
from robcov.messages import printable
from robcov.networks.analysis import Analysis
from robcov.networks.modules.overview import Modules

Makers = dict[str, Callable[[], bytes]]
TABLES: dict[str, Callable[[Modules], pd.DataFrame]] = {
    "modules": lambda modules: modules.table,
    "module_genes": lambda modules: modules.genes,
    "eigengenes": lambda modules: modules.eigengenes.add_prefix("module_").reset_index(),
    "module_enrichment": lambda modules: modules.enrichment,
    "module_associations": lambda modules: modules.associations,
}


def module_makers(analysis: Analysis) -> Makers:
    """The tables, the GMT file and the map, by name. Listing them computes nothing."""
    modules = analysis.modules
    return {
        **{f"{name}.csv": partial(_csv, modules, name) for name in TABLES},
        "modules.xlsx": lambda: tables.workbook({name: make(modules) for name, make in TABLES.items()}),
        "modules.gmt": partial(gmt, modules),
        **{f"modules.{kind}": partial(_map, modules, kind) for kind in ("svg", "pdf", "png")},
    }


def module_files(analysis: Analysis, folder: Path | None = None) -> Makers:
    """All that `robcov modules --out` writes. No network is estimated."""
    return module_makers(analysis) | {
        "report.html": partial(_report, analysis),
        "analysis.toml": partial(analysis_toml, analysis, folder, networks=False),
        **{file.name: partial(bytes, content) for file, content in held_tables(analysis).items()},
    }


def _csv(modules: Modules, name: str) -> bytes:
    return tables.csv_bytes(TABLES[name](modules))


def gmt(modules: Modules) -> bytes:
    sets = map(modules.gene_set, range(1, len(modules) + 1))
    lines = ("\t".join(map(printable, [each.name, each.id, *each.genes])) + "\n" for each in sets)
    return "".join(lines).encode()


def _map(modules: Modules, kind: str) -> bytes:
    from robcov.export.figures.module_figures import map_file

    return map_file(modules, kind)


def _report(analysis: Analysis) -> bytes:
    from robcov.export.report.page import modules_report

    return modules_report(analysis)
