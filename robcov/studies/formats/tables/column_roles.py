"""Which columns of a user's table hold text, and which of those names its rows."""

import re
from collections import Counter

from robcov.errors import RobcovError
from robcov.studies.formats import cells
from robcov.studies.formats.tables.headings import pattern
from robcov.studies.formats.tables.orientation import ABOUT_SAMPLES, is_counter
from robcov.studies.formats.tables.rows import Row
from robcov.studies.genes.annotation import gene_columns, gene_share, heading


def text_columns(file: str, header: Row, head: list[Row], declared: set[int]) -> tuple[int, list[int]]:
    """The column of names and all columns of text, those `declared` among them."""
    head = [row + [""] * (len(header) - len(row)) for row in head if sum(map(bool, row)) > 1]
    columns = [[row[at] for row in head if row[at]] for at in range(len(header))]
    some = [column[:: len(column) // 6 + 1] for column in columns]
    wordy = {at for at, column in enumerate(some) if 2 * sum(map(cells.is_word, column)) > len(column)}
    patterns = Counter(pattern(name) for at, name in enumerate(header) if at not in wordy)
    # A column that is named like the columns of numbers is one of them, whatever it starts with.
    text = {at for at in wordy if at == 0 or not patterns[pattern(header[at])]} | declared
    text |= {at for at, name in enumerate(header) if ABOUT_SAMPLES.fullmatch(heading(name[:200]))}
    text |= set(gene_columns(header))
    if not header[0] or (all(map(str.isdigit, columns[0])) and _heads_ids(header[0], patterns, bool(text))):
        text.add(0)

    def fitness(at: int) -> tuple[bool, ...]:
        distinct = len(set(columns[at])) > 0.6 * len(head)
        prose = 2 * sum(cell.count(" ") > 1 for cell in some[at]) > len(some[at])
        named = at in wordy or re.search("^$|id|name|gene|probe|sample", heading(header[at]))
        return distinct, not prose, bool(named), not is_counter(columns[at])

    numeric = [at for at in range(len(header)) if at not in text]
    if not any(cells.is_number(cell) for at in numeric for cell in some[at]):
        raise RobcovError(f"{file} has no columns of numbers, so it is not a table of expression. Give one.")
    if not text:
        raise RobcovError(f"{file} has no column of gene or sample names. Add one as its first column.")
    name_at, names = max(sorted(text), key=fitness), [header[at] for at in numeric]
    if all(map(cells.is_number, names)) and (
        not all(map(str.isdigit, names)) or gene_share([header[name_at]], numbers=False)
    ):
        raise RobcovError(f"{file} has no header: its first row holds numbers. Add a row of column names.")
    return name_at, sorted(text)


def _heads_ids(name: str, patterns: Counter[str], has_other_names: bool) -> bool:
    """Whether whole numbers in the first column are ids, and not the counts of a sample."""
    return bool(re.search("id|probe", name, re.I)) if has_other_names else patterns[pattern(name)] == 1
