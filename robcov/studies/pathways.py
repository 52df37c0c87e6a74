"""From what users call a pathway to its genes."""

import re
from collections.abc import Sequence

from robcov.errors import RobcovError
from robcov.settings import Files, Genes, GeneSet
from robcov.studies.downloads import Unavailable
from robcov.studies.gene_sets import parse_gene_sets, wikipathways
from robcov.studies.kegg import HOME, fetch_pathway, kegg_id
from robcov.studies.streams import given
from robcov.studies.wording import brief, nearest


def resolve_pathways(genes: Genes, files: Files | None = None) -> tuple[GeneSet, ...]:
    """Each pathway as a set of genes: from the user's GMT file, else WikiPathways, else KEGG."""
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
