"""Gene sets from GMT files, the bundled WikiPathways and pasted text."""

import re
from functools import cache
from os import PathLike

from robcov.errors import RobcovError
from robcov.settings import GeneSet
from robcov.studies import limits
from robcov.studies.bundle import FOLDER
from robcov.studies.kegg import kegg_id, without_organism
from robcov.studies.streams import DamagedFile, Input, is_web_page
from robcov.studies.wording import brief

_WIKIPATHWAYS_NAME = re.compile(r"(.+)%WikiPathways[^%]*%(WP\d+)%[^%]*")
_ENRICHR_ID = re.compile(r"(?<=[ _(])(?:[a-z]{3,4}\d{5}|WP\d+|R-[A-Z]{3}-\d+|GO:\d+)(?=\)?$)")


def read_gene_sets(path: str | PathLike[str]) -> tuple[GeneSet, ...]:
    """The sets of a GMT file: on each line a name, a description and genes, separated by tabs.

    Pathways saved from KEGG's `get` are read too.
    """
    return parse_gene_sets(Input.at(path))


def parse_gene_sets(file: Input) -> tuple[GeneSet, ...]:
    content = file.read(limits.MAX_METADATA_BYTES)
    if is_web_page(content[:1000]):
        raise RobcovError(f"{file.name} is a web page, not a GMT file. Download the file itself.")
    if content.startswith(b"ENTRY "):
        return _kegg_entries(file.name, content.decode("utf-8", "replace"))
    sets = []
    for line in filter(None, content.splitlines()):
        name, *rest = (cell.strip().strip('"') for cell in line.decode("utf-8-sig", "replace").split("\t"))
        if name and (genes := tuple(dict.fromkeys(filter(None, rest[1:])))):
            sets.append(_gene_set(name, rest[0], genes))
        if len(sets) > limits.MAX_ROWS:
            raise RobcovError(f"{file.name} has more than the limit of {limits.MAX_ROWS:,} sets. Use fewer.")
    if not sets or b"\0" in content:
        raise RobcovError(
            f"{file.name} has no gene sets. A GMT file is UTF-8 text with a name, a description and genes on "
            "each line, separated by tabs."
        )
    return tuple(sets)


def _kegg_entries(file: str, text: str) -> tuple[GeneSet, ...]:
    """Pathways as KEGG's `get` writes them, for users who fetch them with a browser."""
    *entries, rest = re.split(r"(?m)^///", text)
    sets = []
    for entry in entries:
        fields = dict(re.findall(r"(?m)^([A-Z_]+) +(.*(?:\n .*)*)", entry))
        lines = re.findall(r"(?m)^ *(\S+) +(?:([^\s;]+);)?", fields.get("GENE", ""))
        if lines and "NAME" in fields and (pathway := kegg_id(fields.get("ENTRY", "").split(" ")[0])):
            genes = tuple(f"{symbol}|{gene}" if symbol else gene for gene, symbol in lines)
            sets.append(GeneSet(name=without_organism(fields["NAME"]), genes=genes, id=pathway))
    if rest.strip() or not sets:
        raise DamagedFile.named(file, "it does not end with a whole KEGG pathway and its genes")
    return tuple(sets)


def _gene_set(name: str, description: str, genes: tuple[str, ...]) -> GeneSet:
    if len(name) < 500 and (match := _WIKIPATHWAYS_NAME.fullmatch(name)):
        return GeneSet(name=match[1], genes=genes, id=match[2])
    match = _ENRICHR_ID.search(name) or _ENRICHR_ID.search(f" {description}")
    return GeneSet(name=name, genes=genes, id=match[0] if match else "")


@cache
def wikipathways() -> tuple[GeneSet, ...]:
    """The human pathways that ship with robcov."""
    return read_gene_sets(FOLDER / "wikipathways.gmt.gz")


def pasted_gene_set(name: str, text: str) -> GeneSet:
    """A set from names separated by spaces, commas, semicolons or line breaks."""
    genes = tuple(dict.fromkeys(re.findall(r"""[^\s,;"']+""", text)))
    if not genes:
        raise RobcovError("The list has no genes. Paste symbols, Entrez or Ensembl ids.")
    return GeneSet(name=brief(name) or "My genes", genes=genes)
