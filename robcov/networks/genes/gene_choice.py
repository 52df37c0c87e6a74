"""Pathways that the study itself defines: "Module 3" and "Around FOXM1"."""

import re
from typing import TYPE_CHECKING

from robcov import studies
from robcov.settings import GeneSet

if TYPE_CHECKING:
    from robcov.networks.analysis import Analysis

N_PARTNERS = 40
_DERIVED = re.compile(r"\s*(?:module\s+(?P<module>[0-9]{1,9})\s*|around\s+(?P<gene>\S.*))", re.IGNORECASE)


def around(gene: str) -> str:
    return f"Around {gene}"


def module(number: int | str) -> str:
    return f"Module {number}"


def has_module(analysis: "Analysis") -> bool:
    return any(re.fullmatch(module(r"\d+"), each.id) for each in analysis.gene_sets)


def _is_derived(pathway: str | GeneSet) -> bool:
    """Whether its genes depend on the study and its preparation."""
    return isinstance(pathway, str) and bool(_DERIVED.fullmatch(pathway))


def chosen_gene_sets(analysis: "Analysis") -> tuple[GeneSet, ...]:
    """Each pathway as a set of genes. A single gene, which makes no network, is joined by its partners."""
    genes = analysis.settings.genes
    files = {file: analysis.files[file] for file in genes.files}
    listed = genes.replace(pathways=[each for each in genes.pathways if not _is_derived(each)])
    sets = studies.resolve_pathways(listed, files)  # so that a mistyped name fails early
    if len(genes.pathways) == len(sets) == 1 and len(sets[0].genes) == 1 and not genes.most_variable:
        return (_around(analysis, sets[0].genes[0]),)
    if listed == genes:
        return sets
    derived = [_derived(analysis, each) for each in genes.pathways]
    return studies.resolve_pathways(genes.replace(pathways=derived), files)


def _derived(analysis: "Analysis", pathway: str | GeneSet) -> str | GeneSet:
    if not isinstance(pathway, str) or not (match := _DERIVED.fullmatch(pathway)):
        return pathway
    return (
        _around(analysis, match["gene"]) if match["gene"] else analysis.modules.gene_set(int(match["module"]))
    )


def _around(analysis: "Analysis", name: str) -> GeneSet:
    from robcov.networks.genes.partners import find_gene

    gene = find_gene(analysis.prepared, name)
    members = gene, *analysis.neighbours(gene).index[:N_PARTNERS]
    return GeneSet(name=around(gene), genes=members, id=around(gene))
