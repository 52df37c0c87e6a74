"""How further studies and two groups were tested, for the methods paragraph."""

from collections.abc import Iterator

from robcov.networks.analysis import Analysis
from robcov.networks.cohorts import pooled_analyses, second_cohort, unlike
from robcov.networks.evidence.confirmation import RANDOM_NETWORKS
from robcov.networks.evidence.groups import GroupComparison
from robcov.networks.evidence.summary import group_finding


def comparison_sentences(analysis: Analysis, with_groups: bool) -> Iterator[str]:
    settings = analysis.settings
    rate = f"a false discovery rate of {100 * settings.tuning.fdr:.3g}%"
    if others := pooled_analyses(analysis)[1:]:
        yield (
            f"The samples of {' and '.join(each.study.name for each in others)} are among these: each study "
            "was prepared on its own, its genes were brought to one level and spread, and the study was "
            "adjusted for. A connection is called disputed if its partial correlation differed between the "
            f"studies by Cochran's test, at {rate} over the connections."
        )
        yield from filter(None, (unlike(analysis, each) for each in others))
    if second := second_cohort(analysis):
        yield (
            f"The connections were tested again, in the same way, in the {len(second.prepared.samples):,} "
            f"samples of {second.study.name}, which was prepared and corrected on its own. One is called "
            f"confirmed if it was significant there in the same direction (one-sided), at {rate} over the "
            "connections tested, contradicted if it was significant (two-sided) with the opposite sign, "
            "not measurable if the study lacked or did not express one of its genes, and otherwise "
            f"inconclusive. The total was compared with {RANDOM_NETWORKS} sets of random pairs."
        )
        yield from filter(None, [unlike(analysis, second)])
    if with_groups and isinstance(groups := group_finding(analysis, settings.methods[0]), GroupComparison):
        unit = "samples" if analysis.table.subjects is None else "samples that kept subjects whole"
        yield (
            f"To compare {groups.levels[0]} with {groups.levels[1]} ({groups.group}), every gene was "
            "standardised within each group, with hidden factors left in, and the difference in Fisher's z "
            f"of each pair's robust correlation was compared with {settings.evidence.permutations:,} "
            f"permutations of the {unit} (seed {settings.evidence.seed}). The tests of the network, of "
            "pathways and of genes combine sums and a smooth maximum of these differences. Pathways, genes "
            f"and pairs are each reported at {rate}."
        )
