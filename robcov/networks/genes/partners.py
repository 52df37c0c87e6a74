"""Any gene of the study, found by any of its names, and its closest partners among all the others."""

from typing import TYPE_CHECKING

import numpy as np
import pandas as pd
import pyarrow.compute as pc

from robcov.estimators.inference import p_values, q_values
from robcov.messages import brief, listed, nearest, printable
from robcov.networks.genes.known import known_pairs, near_identical_pairs
from robcov.networks.modules.partition import study_profiles
from robcov.settings import GeneSet
from robcov.studies import PreparedStudy
from robcov.studies.demos import bundled_table
from robcov.studies.genes.identity import may_be_human
from robcov.studies.preparation.selection import ABSENT, TooFewGenes, match_genes

if TYPE_CHECKING:
    from robcov.networks.analysis import Analysis


def find_gene(prepared: PreparedStudy, name: str) -> str:
    """The study's gene with this symbol, former symbol, alias, id or full name, in any letter case."""
    if name in prepared.unadjusted:
        return name
    [fate] = match_genes(prepared, [GeneSet(name="", genes=(name,))])[0].values()
    [(gene, step)] = fate.items()
    if not step:
        return gene
    if step != ABSENT:
        raise TooFewGenes(
            f"{brief(gene)} was left out of {prepared.study.name}: {step}. Choose another gene."
        )
    genes = prepared.unadjusted.columns
    described = _described_as(name) if may_be_human(prepared.study.organism) else {}
    described = {symbol: text for symbol, text in described.items() if symbol in genes}
    if exact := [symbol for symbol, text in described.items() if text.lower() == name.strip().lower()]:
        return exact[0]
    near = (list(described) if " " in name.strip() else []) or nearest(name, genes) or list(described)
    remedy = f"Did you mean {listed(near)}?" if near else f"Its genes have names such as {listed(genes[:3])}."
    raise TooFewGenes(f"{prepared.study.name} has no gene '{brief(name)}'. {remedy}")


def _described_as(words: str) -> dict[str, str]:
    """The symbols and full names of the human genes whose full name holds these words."""
    table = bundled_table("genes", ["symbol", "name"])
    table = table.filter(pc.match_substring(table["name"], printable(words).strip(), ignore_case=True))
    return dict(zip(table["symbol"].to_pylist(), table["name"].to_pylist(), strict=True))


def closest_partners(analysis: "Analysis", name: str) -> pd.DataFrame:
    """Every other gene of the study, the best supported first. It tests correlation, direct or not."""
    prepared = analysis.prepared
    genes = prepared.unadjusted.columns
    gene = genes.get_loc(find_gene(prepared, name))
    correlation, df = analysis.cache.call(study_profiles, prepared).against_all(gene)
    p = p_values(correlation, df)
    others = np.lexsort((-np.abs(correlation), p))
    others = others[others != gene]
    pairs = np.full(len(others), gene), others
    columns = {
        "gene": genes[others],
        "correlation": correlation[others],
        "p_value": p[others],
        "q_value": q_values(p[others]),
        "known": known_pairs(analysis, whole_study=True).holds(*pairs),
        "near_identical": near_identical_pairs(analysis, whole_study=True).holds(*pairs),
    }
    return pd.DataFrame(columns, genes[others])
