"""Files of gene sets: GMT, GMX and GRP, and KEGG's KGML and flat files."""

import re
from itertools import zip_longest
from xml.etree import ElementTree

from robcov.errors import RobcovError
from robcov.settings import GeneSet
from robcov.studies import limits
from robcov.studies.formats.streams import DamagedFile, Input, encoding, is_web_page
from robcov.studies.genes.annotation import gene_share
from robcov.studies.remote.kegg import kegg_id, without_organism

_WIKIPATHWAYS_NAME = re.compile(r"(.+)%WikiPathways[^%]*%(WP\d+)%[^%]*")
_ENRICHR_ID = re.compile(r"(?<=[ _(])(?:[a-z]{3,4}\d{5}|WP\d+|R-[A-Z]{3}-\d+|GO:\d+)(?=\)?$)")
_DESCRIPTION = re.compile(r"na|https?:.*|.* .*", re.IGNORECASE)


def parse_gene_sets(file: Input) -> tuple[GeneSet, ...]:
    content = file.read(limits.MAX_METADATA_BYTES)
    if is_web_page(content[:1000]):
        raise RobcovError(f"{file.name} is a web page, not a GMT file. Download the file itself.")
    text = content.decode(encoding(content), "replace")
    if text.startswith("ENTRY "):
        return _kegg_entries(file.name, text)
    if text.startswith(("<?xml", "<pathway")):
        return (_kgml(file.name, content),)
    if text.count("\n") > limits.MAX_ROWS:
        raise RobcovError(f"{file.name} has more than the limit of {limits.MAX_ROWS:,} lines. Use fewer.")
    lines = (line for line in re.split(r"[\r\n]+", text) if line.strip() and line[0] != "#")
    sets = tuple(
        _gene_set(name, rest[0], genes)
        for name, *rest in _as_gmt(
            file.name, [[c.strip().strip('"') for c in line.split("\t")] for line in lines]
        )
        if name and (genes := tuple(dict.fromkeys(filter(None, rest[1:]))))
    )
    if not sets or "\0" in text:
        raise RobcovError(
            f"{file.name} has no gene sets. A GMT file has a name, a description and genes on each line, "
            "separated by tabs."
        )
    return sets


def _as_gmt(file: str, rows: list[list[str]]) -> list[list[str]]:
    """GRP is one column of genes, and GMX is GMT turned over: its second line has only descriptions."""
    stem, _, ending = file.removesuffix(".gz").rpartition(".")
    widths, second = set(map(len, rows)), rows[1] if len(rows) > 2 else []
    if ending.lower() == "gmx" or (second[1:] and all(map(_DESCRIPTION.fullmatch, filter(None, second)))):
        limits.check_shape(file, *sorted((len(rows), max(widths, default=0))))
        return list(map(list, zip_longest(*rows, fillvalue="")))
    if widths == {1} and all(re.fullmatch(r"\w[^\s,;]*", name) for [name] in rows):
        return [[stem or file, "", *(name for [name] in rows)]]
    rectangle = len(widths) == 1 and len(rows) > 1
    if rectangle and ending.lower() != "gmt" and gene_share([*filter(None, rows[0][2:])], numbers=True) < 0.7:
        raise RobcovError(
            f"{file} looks like a table with a header, not a GMT file. If each line does hold a set's name, "
            "a description and genes, end the file's name with .gmt."
        )
    return rows


def _gene_set(name: str, description: str, genes: tuple[str, ...]) -> GeneSet:
    if len(name) < 500 and (match := _WIKIPATHWAYS_NAME.fullmatch(name)):
        return GeneSet(name=match[1], genes=genes, id=match[2])
    match = _ENRICHR_ID.search(name) or _ENRICHR_ID.search(f" {description}")
    return GeneSet(name=name, genes=genes, id=match[0] if match else "")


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


def _kgml(file: str, content: bytes) -> GeneSet:
    """The genes of a KEGG map. A box may hold several, and shows the symbol of its first."""
    try:
        root = ElementTree.fromstring(content)
    except (ElementTree.ParseError, LookupError, ValueError):
        raise DamagedFile.named(file, "it does not open as XML") from None
    symbols: dict[str, str] = {}
    for entry in root.iterfind("entry[@type='gene']"):
        genes = [name.rpartition(":")[2] for name in entry.get("name", "").split()]
        label = next((box.get("name", "") for box in entry), "").split(",")[0].removesuffix("...")
        symbols = dict.fromkeys(genes, "") | symbols | dict.fromkeys(genes[:1], label)
    pathway = kegg_id(root.get("name", "")) or ""
    if not symbols:
        raise RobcovError(
            f"{file} is XML with no genes. Give a GMT file, or the KGML of an organism's pathway."
        )
    named = (
        f"{symbol}|{gene}" if symbol and not pathway.startswith("hsa") else gene
        for gene, symbol in sorted(symbols.items())
    )
    return GeneSet(name=root.get("title") or file, genes=tuple(named), id=pathway)
