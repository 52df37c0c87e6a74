"""What the methods paragraph says of modules, and its sources."""

from robcov.estimators.inference import FDR
from robcov.messages import listed
from robcov.networks.analysis import Analysis
from robcov.networks.modules import detection
from robcov.networks.modules.enrichment import NAMING_FDR
from robcov.networks.modules.overview import Modules

LEIDEN = (
    "Traag VA, Waltman L, van Eck NJ (2019). From Louvain to Leiden: guaranteeing well-connected "
    "communities. Scientific Reports 9, 5233."
)


def methods_sentences(modules: Modules) -> str:
    sources = listed(modules.library.sets["source"].unique()) or "no gene sets"
    return (
        f"Modules were sought among all {len(modules.labels):,} expressed genes, with any hidden factors "
        f"damped by half. Each gene was linked to those of its {detection.NEIGHBOURS} most correlated genes "
        "that chance does not explain, and the graph was divided by the Leiden algorithm (Traag et al. 2019; "
        f"resolution {detection.RESOLUTION:g}). A gene belongs to the module that it follows best if its "
        f"correlation reaches {detection.CORE:.0%} of the hubs', and a module has at least "
        f"{detection.MIN_GENES} genes. Modules were named by hypergeometric tests against the expressed "
        f"genes ({sources}; Benjamini-Hochberg q ≤ {NAMING_FDR:g}). An eigengene is a module's first "
        "principal component, without damping. Its ranks were tested against each characteristic, counting "
        f"each subject once (q ≤ {FDR:g} over all tests)."
    )


def citations(analysis: Analysis) -> list[str]:
    genes = analysis.settings.genes
    sets = [f"the file {file.name}" for file in genes.files]
    sets += [f"KEGG ({genes.kegg}), Kanehisa Laboratories"] * bool(genes.kegg)
    return [LEIDEN, f"Names of modules: {'; '.join([*sets, 'WikiPathways, release of 10 June 2022'])}."]
