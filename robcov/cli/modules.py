"""`robcov modules`."""

from argparse import Namespace
from pathlib import Path
from typing import TYPE_CHECKING

from robcov.cli.flags import read_analysis
from robcov.cli.terminal import note, show, showing_progress

if TYPE_CHECKING:
    import pandas as pd

    from robcov.networks.analysis import Analysis

_WIDEST = 48


def modules(options: Namespace) -> None:
    with showing_progress():
        analysis = read_analysis(options)
    present_modules(analysis, options.out)


def present_modules(analysis: "Analysis", folder: Path | None) -> None:
    from robcov.export.folder import check_folder, write_folder
    from robcov.export.modules import module_files
    from robcov.studies.remote.kegg import KEGG_TERMS

    makers = module_files(analysis, folder)
    if folder:  # before the long work
        check_folder(folder, makers)
    with showing_progress():
        table = analysis.modules.table
    for text in (*analysis.prepared.notes, *[KEGG_TERMS] * bool(analysis.settings.genes.kegg)):
        note(text)
    show(analysis.modules.sentence)
    if len(table):
        show(_readable(table))
        note(f'To draw one: robcov network STUDY --pathway "Module {analysis.modules.most_telling}"')
    if folder:
        with showing_progress():
            names = write_folder(folder, makers)
        note(f"Wrote {len(names)} files to {folder}. Begin with report.html.")


def _readable(table: "pd.DataFrame") -> str:
    from robcov.plots.networks.labels import shortened

    shares = [name for name in ("halves", "cohort") if name in table]
    text = table.assign(
        **{name: [f"{share:.0%}".replace("nan%", "-") for share in table[name]] for name in shares},
        hubs=[", ".join(hubs.split(", ")[:3]) for hubs in table["hubs"]],
        follows=("TECHNICAL: " + table["technical"]).where(table["technical"] != "", table["follows"]),
    )[["module", "size", *shares, "name", "hubs", "follows"]]
    columns = [[name, *(shortened(str(cell), _WIDEST) for cell in text[name])] for name in text]
    padded = ([cell.ljust(max(map(len, column))) for cell in column] for column in columns)
    return "\n".join("  ".join(row).rstrip() for row in zip(*padded, strict=True))
