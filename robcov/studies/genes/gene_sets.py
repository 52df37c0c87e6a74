"""Gene sets from GMT files, the bundled WikiPathways and pasted text."""

import re
from collections.abc import Sequence
from functools import cache
from os import PathLike

from robcov.errors import RobcovError
from robcov.messages import brief, nearest
from robcov.settings import Files, Genes, GeneSet
from robcov.studies import limits
from robcov.studies.demos import FOLDER
from robcov.studies.formats.streams import DamagedFile, Input, given, is_web_page
from robcov.studies.remote.downloads import Unavailable
from robcov.studies.remote.kegg import HOME, fetch_pathway, kegg_id, without_organism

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


def resolve_pathways(genes: Genes, files: Files | None = None) -> tuple[GeneSet, ...]:
    """Each pathway as a set of genes: from the user's GMT file, else WikiPathways, else KEGG.

    Parameters
    ----------
    genes : Genes
    files : dict of File to Path or bytes, default=None

    Examples
    --------
    >>> robcov.studies.resolve_pathways(robcov.settings.Genes(pathways=["WP75"]))[0].id
    'WP75'
    """
    named = any(isinstance(pathway, str) for pathway in genes.pathways)
    own = parse_gene_sets(given(genes.gene_sets, files)) if genes.gene_sets and named else ()
    sets = (each if isinstance(each, GeneSet) else _find(each, own) for each in genes.pathways)
    return tuple(dict.fromkeys(sets))


def _plain(name: str) -> str:
    return " ".join(re.findall(r"[^\W_]+", name.casefold().removeprefix("path:")))


def _find(name: str, own: Sequence[GeneSet]) -> GeneSet:
    wanted = _plain(name)
    for sets in (own, wikipathways()):
        matches = [each for each in sets if name in (each.id, each.name)] or [
            each for each in sets if wanted in (_plain(each.id), _plain(each.name))
        ]
        if wanted and len(set(matches)) == 1:
            return matches[0]
        if wanted and matches:
            raise RobcovError(
                f"Several gene sets are called '{brief(name)}'. Use an id, or rename one of them."
            )
    if pathway := kegg_id(name):
        try:
            return fetch_pathway(pathway)
        except Unavailable as error:
            cause = str(error).partition(". Check")[0]
            raise Unavailable(
                f"{cause}, so {pathway} is not at hand. Try again later, choose from the bundled "
                f"WikiPathways sets, or save {HOME}/get/{pathway} and give it as the gene sets."
            ) from None
    labels = [f"{each.name} ({each.id})" if each.id else each.name for each in own or wikipathways()]
    near = "; ".join(map(brief, nearest(name, labels)))
    remedy = (
        f"Did you mean {near}?" if near else "Give a KEGG id such as hsa04620, or a gene set's name or id."
    )
    raise RobcovError(f"Unknown pathway '{brief(name)}'. {remedy}")
