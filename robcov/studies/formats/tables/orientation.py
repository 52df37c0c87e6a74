"""Whether names are those of genes or of samples, and so which way round a table is."""

import re
from typing import Literal

from robcov.errors import RobcovError
from robcov.messages import listed
from robcov.studies.genes.annotation import PROBE, are_brainarray, gene_columns, gene_share, heading

GenesIn = Literal["auto", "rows", "columns"]

ABOUT_SAMPLES = re.compile(
    r"(age|batch|sex|gender|group|class|label|condition|status|treatment|time(point)?|days?|hours?|weeks?|dose|"
    r"weight|height|bmi|rin|stage|grade|replicate|plate|lane|run|subject|patient|donor|individual|sample)"
    r"(id|no|number|years|name)?"
)
_GENE_NAME = re.compile(r"(gene|probe|g)[ _.-]?\d+", re.IGNORECASE)
_SAMPLE_NAME = re.compile(
    r"GSM\d+.*|[SED]RR\d+.*|TCGA.*|.*\.(bam|cel)|(sample|patient|subject|s)[ _.-]?\d+", re.I
)


def is_counter(names: list[str]) -> bool:
    """Whether names are nearly consecutive numbers, as those of rows, samples and some probes are."""
    if not names or not all(name.isdecimal() and len(name) < 15 for name in names):
        return False
    numbers = [int(name) for name in names]
    return max(numbers) - min(numbers) < 1.5 * len(numbers)


def are_genes(names: list[str]) -> bool:
    """Names are taken as genes, of whatever organism, unless they look like those of probes."""
    some = names[:: len(names) // 500 + 1]
    if 2 * sum(name.isdigit() for name in some) > len(some):
        return not is_counter(names) and gene_share(names, numbers=True) > 0.6
    return 2 * sum(bool(PROBE.fullmatch(name)) for name in some) < len(some) or are_brainarray(names)


def _gene_likeness(names: list[str]) -> float:
    """From 1 if all names are those of genes or probes to -1 if all are those of samples."""
    some = names[:: len(names) // 200 + 1]
    made_up = sum(bool(PROBE.fullmatch(name) or _GENE_NAME.fullmatch(name)) for name in some) / len(some)
    samples = sum(bool(_SAMPLE_NAME.fullmatch(name)) for name in some) / len(some)
    # C1, C2, F2 and T are genes, but far more often samples.
    telling = [name if len(name) > 2 else "" for name in some]
    symbols, with_ids = (gene_share(telling, numbers=numbers) for numbers in (False, not is_counter(names)))
    return max(made_up, (symbols + with_ids) / 2) - samples


def orientation(
    file: str, header: list[str], corner: str, names: list[str], column_names: list[str]
) -> GenesIn:
    """Judge by the heading above the rows' names, else by the names, else by the table's shape."""
    corner = heading(corner)
    lean = _gene_likeness(names) - _gene_likeness(column_names)
    # Samples may be named like genes. But a table that was turned over keeps its corner.
    turned = lean < (-0.5 if len(column_names) > len(names) else -1)
    if not turned and (gene_columns(header) or corner.startswith(("gene", "probe", "idref", "transcript"))):
        return "rows"
    if abs(lean) > 0.25:
        return "rows" if lean > 0 else "columns"
    if ABOUT_SAMPLES.fullmatch(corner):
        return "columns"
    fewer, more = sorted((len(names), len(column_names)))
    if more >= max(1000, 5 * fewer):
        return "rows" if len(names) == more else "columns"
    raise RobcovError(
        f"It is not clear whether the genes of {file} are its rows ({listed(names, 2)}) or its columns "
        f"({listed(column_names, 2)}). Say where the genes are, or head the first column 'gene' or 'sample'."
    )
