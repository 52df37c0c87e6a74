"""A short run of the designs with no dependence. `python -m benchmarks.calibration` is the long one."""

from benchmarks.null_studies import DESIGNS, PAIRS, advised


def test_studies_with_no_dependence_seldom_give_an_edge():
    """One study of each design. A fault gives edges by the dozen; chance gives one in a twentieth of them."""
    found = {}
    for seed, (name, design) in enumerate(DESIGNS.items()):
        if len(design.groups) * design.n_genes < 1e6:
            analysis = design.analysis(seed)
            found[name] = max(len(each.estimate("stable")) for each in (analysis, advised(analysis)))
    assert max(found.values()) <= 2, found
    assert sum(map(bool, found.values())) <= 4, found


def test_no_method_finds_an_edge_once_pairs_are_adjusted_for():
    analysis = advised(PAIRS.analysis(0))
    assert analysis.settings.preparation.adjust == ("pair",)
    assert [len(analysis.estimate(method)) for method in ("stable", "sample", "huber")] == [0, 0, 0]
