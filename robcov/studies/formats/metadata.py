"""What GEO says about a series and its samples, whichever kind of file says it."""

import re
from collections import Counter
from collections.abc import Iterable, Mapping

import pandas as pd

from robcov.errors import RobcovError
from robcov.messages import brief, listed
from robcov.studies import limits
from robcov.studies.formats.cells import is_gap, is_number
from robcov.studies.study import Study

# The fields of one GEO record without their prefix: {"title": [...], "characteristics_ch1": [...]}.
Record = dict[str, list[str]]

_OTHER_SERIES = re.compile(r"genome (binding|variation)|methylation|snp genotyping|protein profiling", re.I)
_OTHER_SAMPLES = re.compile(
    r"genomic|protein|chip-seq|atac-seq|bisulfite-seq|wgs|wxs|hi-c|dnase.*|m\w+-seq", re.I
)


def first(record: Record, *fields: str) -> str:
    return next((value for field in fields for value in record.get(field, ()) if value), "")


def declared_count(record: Record, *fields: str) -> int:
    text = first(record, *fields)
    return int(text) if text.isdecimal() and len(text) < 15 else 0


def check_expression(name: str, series: Record, samples: Iterable[Record]) -> None:
    """Refuse copy numbers, methylation, ChIP and the like."""
    types = series.get("type", [])
    kinds = {first(sample, "library_strategy", "type") for sample in samples}
    for labels, other in ((types, _OTHER_SERIES.match), (kinds, _OTHER_SAMPLES.fullmatch)):
        if labels and all(other(label) and label != "miRNA-Seq" for label in labels):
            raise RobcovError(
                f"{name} is not expression data: GEO describes it as {listed(sorted(labels))}. Choose a "
                "study of expression profiling."
            )


def sample_table(name: str, samples: Mapping[str, Iterable[tuple[str, str]]]) -> pd.DataFrame:
    """One column for each key, in any letter case, of the samples' (key, value) pairs."""
    spelling: dict[str, str] = {}
    columns: dict[str, dict[str, set[str]]] = {}
    for sample, pairs in samples.items():
        for key, value in pairs:
            key = " ".join(key.split())
            if not is_gap(value := value.strip()) or value == "-":
                column = columns.setdefault(spelling.setdefault(key.casefold(), key), {})
                column.setdefault(sample, set()).add(value)
        limits.check_characteristics(name, len(columns))
    table = {
        key: _spelt_alike(
            _without_dashes({sample: "; ".join(sorted(values)) for sample, values in column.items()})
        )
        for key, column in columns.items()
    }
    return pd.DataFrame(
        {key: column for key, column in table.items() if column}, index=pd.Index(list(samples), name="sample")
    )


def _without_dashes(column: dict[str, str]) -> dict[str, str]:
    """A dash among numbers is a gap. Beside + or the name of a drug it is a group."""
    others = set(column.values()) - {"-"}
    if len(others) == 1 or not all(map(is_number, others)):
        return column
    return {sample: value for sample, value in column.items() if value != "-"}


def _spelt_alike(column: dict[str, str]) -> dict[str, str]:
    """Female and female are one group, but genotypes such as Aa and aa, or Wt/wt, are not."""
    counts = Counter(sorted(value for value in column.values() if len(value) > 2 and "/" not in value))
    usual = {value.casefold().rstrip("."): value for value, _ in reversed(counts.most_common())}
    return {sample: usual.get(value.casefold().rstrip("."), value) for sample, value in column.items()}


def _characteristics(sample: Record) -> Iterable[tuple[str, str]]:
    yield "title", first(sample, "title")
    yield "source", first(sample, "source_name_ch1")
    for field, suffix in (("characteristics_ch1", ""), ("characteristics_ch2", " (channel 2)")):
        for text in sample.get(field, ()):
            parts = [part for part in text.split(";") if part.strip()]
            for part in parts if all(":" in each for each in parts) else [text]:
                key, colon, value = part.partition(":")
                named = colon and 0 < len(key.strip()) < 100
                yield (key + suffix, value) if named else ("characteristics" + suffix, part)
    yield "description", "; ".join(filter(None, sample.get("description", ())))


def series_study(file: str, series: Record, samples: dict[str, Record], expression: pd.DataFrame) -> Study:
    def commonest(field: str) -> str:
        return Counter(first(sample, field) for sample in samples.values()).most_common(1)[0][0]

    expression.index.name = "sample"
    sequenced = commonest("type") == "SRA" or bool(commonest("library_strategy"))
    table = sample_table(file, {name: _characteristics(sample) for name, sample in samples.items()})
    return Study(
        name=brief(first(series, "geo_accession")) or file,
        expression=expression,
        samples=table,
        title=first(series, "title"),
        description=" ".join(series.get("summary", ())),
        organism=commonest("organism_ch1"),
        platform=brief(commonest("platform_id")),
        platforms=tuple(series.get("platform_id", ())),
        assay="sequencing" if sequenced else "array",
    )
