"""Which column of a user's table names its rows, which describe them, and which hold values."""

import re
from dataclasses import dataclass

from robcov.errors import RobcovError
from robcov.studies.formats import cells
from robcov.studies.formats.tables.orientation import ABOUT_SAMPLES, SAMPLE_NAME
from robcov.studies.formats.tables.rows import Row
from robcov.studies.genes.annotation import gene_columns, gene_share, heading

# Headings of numbers that describe a gene, or compare it between groups.
_ABOUT_GENES = re.compile(
    r"chr|chrom(osome)?(name)?|(gene|tx|transcript)?(start|end)(position|bp)?|strand|width|taxid|"
    r"(gene|effective|eff|tx|transcript|exon|cds)?length(bp|kb)?|(tx|transcript|exon)count|"
    r"(gene)?gc(content|percent)|percent(age)?(gene)?gc(content)?|t?stat(istic)?|(mean|average|avg).+|.+mean|"
    r".*(log2?fc|foldchange|[pq]value|padj).*|.*(pval|fdr)"
)
_ROW_NAMES = re.compile(r"id|idref|probe(set)?(id)?|name|rownames?")


@dataclass(frozen=True)
class Roles:
    """Positions of columns. `name` is also among the `text`."""

    name: int
    text: list[int]
    values: list[int]


def column_roles(file: str, header: Row, head: list[Row]) -> Roles:
    head = [row + [""] * (len(header) - len(row)) for row in head if sum(map(bool, row)) > 1]
    if not head:
        raise RobcovError(f"{file} has no rows of numbers. Give a table of expression values.")
    headings = [heading(name[:200]) for name in header]
    columns = [[cell for cell in column if cell] for column in zip(*head, strict=False)][: len(header)]
    labelled = set(gene_columns(header))
    text_at, wordy = [], set()
    for at, (name, column) in enumerate(zip(headings, columns, strict=True)):
        some = column[:: len(column) // 20 + 1]
        if 2 * sum(map(cells.is_word, some)) > len(some):
            wordy.add(at)
        known = any(rule.fullmatch(name) for rule in (_ABOUT_GENES, ABOUT_SAMPLES, _ROW_NAMES))
        if known or at in labelled or at in wordy or (at == 0 and not name):
            text_at.append(at)

    def fitness(at: int) -> tuple[bool, ...]:
        named = at in labelled or _ROW_NAMES.fullmatch(headings[at]) or headings[at].startswith("sample")
        counter = not header[at] and columns[at][:3] in (["0", "1", "2"], ["1", "2", "3"])
        distinct = len(set(columns[at])) > 0.6 * len(head)
        # A first column names the rows, unless it holds numbers such as ages or lengths.
        leads = at == 0 and (at in wordy or not headings[at])
        return distinct, not counter, leads or bool(named), at == 0 or at in wordy

    name_at = max(text_at, key=fitness, default=0)
    if not (text_at and fitness(name_at)[0]) and 0 not in text_at:
        # Whole numbers under some other heading can be ids, if they do not repeat.
        numbered = all(map(str.isdigit, columns[0])) and len(set(columns[0])) == len(head)
        if not numbered or SAMPLE_NAME.fullmatch(header[0]):
            raise RobcovError(f"{file} has no column of gene or sample names. Add one as its first column.")
        name_at, text_at = 0, [0, *text_at]
    value_at = sorted(set(range(len(header))) - set(text_at))
    _check_names(file, header[name_at], [header[at] for at in value_at])
    return Roles(name_at, text_at, value_at)


def _check_names(file: str, corner: str, names: list[str]) -> None:
    if not names:
        raise RobcovError(f"{file} has no columns of numbers. Give a table of expression values.")
    fractions = sum(cells.is_number(name) and not name.isdigit() for name in names)
    if all(map(cells.is_number, names)) and (fractions or gene_share([corner], numbers=False)):
        raise RobcovError(f"{file} has no header: its first row holds numbers. Add a row of column names.")
