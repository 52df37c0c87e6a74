"""Gene sets from files, the bundled WikiPathways and pasted text."""

import re
from collections.abc import Sequence
from functools import cache
from os import PathLike

from robcov.errors import RobcovError
from robcov.messages import brief, nearest
from robcov.settings import File, Files, Genes, GeneSet
from robcov.studies.demos import FOLDER
from robcov.studies.formats.gene_set_files import parse_gene_sets
from robcov.studies.formats.streams import Input, given
from robcov.studies.remote.downloads import Unavailable
from robcov.studies.remote.kegg import HOME, fetch_pathway, kegg_id


def read_gene_sets(path: str | PathLike[str]) -> tuple[GeneSet, ...]:
    """The sets of a GMT file: on each line a name, a description and genes, separated by tabs.

    GMX and GRP files, and pathways saved from KEGG's `get` as text or KGML, are read too.
    """
    return parse_gene_sets(Input.at(path))


def combined_gene_sets(named: Sequence[File], files: Files | None) -> tuple[GeneSet, ...]:
    """The sets of several files. One whose name or id an earlier file has taken is named after its file."""
    sets: dict[GeneSet, None] = {}
    for file in named:
        taken = {name for each in sets for name in (each.name, each.id) if name}
        for each in parse_gene_sets(given(file, files)):
            if each not in sets and taken & {each.name, each.id}:
                names = (f"{each.name} ({file.name}{extra})" for extra in ("", f", {file.sha256[:6]}"))
                each = each.replace(name=min(names, key=taken.__contains__), id="")
            sets[each] = None
    return tuple(sets)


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
    """Each pathway as a set of genes: from the user's files, else WikiPathways, else KEGG.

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
    own = combined_gene_sets(genes.files, files) if named else ()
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
            cause, _, remedy = str(error).partition(", or download")[0].partition(". ")
            raise Unavailable(
                f"{cause}, so {pathway} is not at hand. {remedy}, choose from the bundled "
                f"WikiPathways sets, or save {HOME}/get/{pathway} and give it as the gene sets."
            ) from None
    labels = [f"{each.name} ({each.id})" if each.id else each.name for each in own or wikipathways()]
    near = "; ".join(map(brief, nearest(name, labels)))
    remedy = (
        f"Did you mean {near}?" if near else "Give a KEGG id such as hsa04620, or a gene set's name or id."
    )
    raise RobcovError(f"Unknown pathway '{brief(name)}'. {remedy}")
