"""Adding a sheet of characteristics to a study, matched by the samples' names and never by their order."""

import re
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import lru_cache

import pandas as pd

from robcov.errors import RobcovError
from robcov.messages import brief, counted, listed
from robcov.studies import limits
from robcov.studies.formats import cells
from robcov.studies.formats.metadata import sample_table
from robcov.studies.formats.streams import Input
from robcov.studies.formats.tables.headings import stems
from robcov.studies.formats.tables.rows import Row, open_grid
from robcov.studies.genes.annotation import PROBE, gene_share
from robcov.studies.study import Study

_FILE_ENDINGS = re.compile(
    r"([._]?(aligned|sortedbycoord|sorted|out)\b|\.(bam|sam|cel|gz|txt|counts|raw|mzml|wiff|dia))+$"
)


@dataclass(frozen=True, eq=False)
class Sheet:
    file: str
    header: Row
    rows: list[Row]
    name_at: int | None = None
    """The column of the samples' names, if that is known."""

    def turned(self) -> "Sheet":
        header, *rows = map(list, zip(self.header, *self.rows, strict=True))
        return Sheet(self.file, header, rows, 0)


def read_sheet(file: Input) -> Sheet:
    with open_grid(file) as grid:
        width, rows = len(grid.header), []
        for row in filter(any, grid.rows()):
            if any(row[width:]):
                raise RobcovError(
                    f"In {file.name}, row '{brief(row[0])}' has more cells than the header. Correct that row."
                )
            if grid.delimiter == ";":
                row = [re.sub(r"^(-?\d+),(\d+)$", r"\1.\2", cell) for cell in row]
            rows.append(row[:width] + [""] * (width - len(row)))
            if len(rows) == 100 or len(rows) > limits.MAX_SAMPLES:
                _refuse_expression(file.name, rows)
            limits.check_shape(file.name, len(rows), 0)
            limits.check_characteristics(file.name, min(width, len(rows)))
    _refuse_expression(file.name, rows)
    return Sheet(file.name, grid.header, rows)


def _refuse_expression(file: str, rows: list[Row]) -> None:
    some = [cell for row in rows[-100:] for cell in row[1:50]]
    names = [row[0] for row in rows[-100:] if not PROBE.fullmatch(row[0])]
    genes = len(rows) > limits.MAX_SAMPLES or not names or gene_share(names, numbers=False) > 0.7
    if genes and len(rows) >= 5 and 2 * sum(map(cells.is_number, some)) > len(some):
        raise RobcovError(
            f"{file} holds numbers for genes, so it is not a sample sheet. Give it as the study, and as the "
            "sheet a table with one row a sample."
        )


@lru_cache(maxsize=1 << 16)
def _loosely(name: str) -> str:
    """A name without what programs do to it: folders and file endings, R's X and dots, lost zeros."""
    stem = _FILE_ENDINGS.sub("", re.split(r"[/\\]", name.casefold())[-1][-200:])
    return re.sub(r"^x?0*(?=\d)", "", re.sub(r"[\W_]+", ".", stem))


def _matches(samples: list[str], names: list[str], form: Callable[[str], str]) -> dict[str, list[int]]:
    """The rows for each sample whose name, in this form, is its own."""
    rows: dict[str, list[int]] = {}
    for row, name in enumerate(names):
        rows.setdefault(form(name), []).append(row)
    forms = {sample: form(sample) for sample in samples}
    counts = Counter(forms.values())
    return {
        sample: rows[name] for sample, name in forms.items() if name and name in rows and counts[name] == 1
    }


def match_sheet(sheet: Sheet, samples: list[str]) -> tuple[Sheet, dict[str, list[int]]]:
    """The sheet with one row a sample and its `name_at` found, and the rows of each sample that it names."""
    attempts = []
    for each in (sheet,) if sheet.name_at is not None else (sheet, sheet.turned()):
        columns = range(min(len(each.header), limits.MAX_CHARACTERISTICS))
        for at in columns if each.name_at is None else [each.name_at]:
            attempts.append(
                (replace(each, name_at=at), _best_matches(samples, [row[at] for row in each.rows]))
            )
    most = max(len(matches) for _, matches in attempts)
    good = sorted((each for each in attempts if 2 * len(each[1]) >= most), key=lambda each: -len(each[1]))
    good = [each for each in good if all(len(rows) == 1 for rows in each[1].values())] or good[:1]
    (first, best), *others = good
    # Samples that are named by numbers also match the rows' numbers, or the order in which they were run.
    rivals = [each for each in others if any(best.get(name, rows) != rows for name, rows in each[1].items())]
    if not rivals or not all(_loosely(name).isdigit() for name in best):
        return first, best
    for word in ("sample", "name|id"):
        named = [each for each in good if re.search(word, _name_heading(each[0]), re.IGNORECASE)]
        if len(named) == 1:
            return named[0]
    raise RobcovError(
        f"Several columns of {sheet.file} may hold the samples' names "
        f"({listed(_name_heading(each) or 'the first' for each, _ in good)}). Head the right one 'sample'."
    )


def _name_heading(sheet: Sheet) -> str:
    return sheet.header[sheet.name_at or 0]


def _best_matches(samples: list[str], names: list[str]) -> dict[str, list[int]]:
    """A table may add the same words to every sample's name, as in `S1.AVG_Signal`."""
    best = _matches(samples, names, str)
    if len(best) == len(samples):
        return best
    stem_of = dict(zip(samples, stems(samples), strict=True))
    by_stem = _matches(list(stem_of.values()), names, _loosely)
    stemmed = {
        sample: by_stem[stem] for sample, stem in stem_of.items() if stem in by_stem and not stem.isdigit()
    }
    return max(best, *(_matches(samples, names, form) for form in (str.casefold, _loosely)), stemmed, key=len)


def with_sheet(study: Study, sheet: Sheet) -> Study:
    samples, file = study.samples.index.tolist(), sheet.file
    sheet, matches = match_sheet(sheet, samples)
    if not matches:
        raise RobcovError(
            f"No column of {file} holds the names of the samples ({listed(samples, 3)}). Add such a column."
        )
    pairs: dict[str, list[tuple[str, str]]] = {sample: [] for sample in samples}
    for sample, found in matches.items():
        if len({tuple(sheet.rows[row]) for row in found}) > 1:
            raise RobcovError(f"{file} has different rows for sample '{brief(sample)}'. Keep one of them.")
        row = enumerate(zip(sheet.header, sheet.rows[found[0]], strict=True))
        pairs[sample] = [pair for at, pair in row if at != sheet.name_at and pair[0]]
    added = sample_table(file, pairs)
    replaced = {name.casefold() for name in added}
    kept = study.samples[[name for name in study.samples if name.casefold() not in replaced]]
    absent = [sample for sample in samples if sample not in matches]
    warning = (
        f"{file} has no row for {len(absent):,} of the {len(samples):,} samples ({listed(absent)}), so they "
        "belong to none of its groups."
    )
    return replace(
        study,
        samples=pd.concat([kept, added], axis=1),
        notes=(*study.notes, f"Took {counted(added.shape[1], 'characteristic')} from {file}."),
        warnings=study.warnings + (warning,) * bool(absent),
    )
