import gzip
import re
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from scipy.stats import fisher_exact, spearmanr
from sklearn.metrics import adjusted_rand_score

import robcov
from robcov import RobcovError
from robcov.networks.entry import with_paths
from robcov.networks.modules.associations import eigengene_associations
from robcov.networks.modules.overview import UNNAMED
from robcov.networks.modules.repetition import CHANCE, following_in_cohort
from tests.networks.planted_modules import TRUTH, planted_analysis, planted_tables
from tests.services import serving


@pytest.fixture(scope="module")
def analysis():
    return planted_analysis()


def test_each_planted_module_is_found_with_what_it_follows(analysis):
    modules = analysis.modules
    assert adjusted_rand_score(TRUTH, modules.labels) > 0.95
    table = modules.table
    assert table["follows"][[0, 2]].tolist() == ["higher where group is b", ""]
    assert table["technical"].tolist() == ["", "batch", ""]
    assert (table["name"] == UNNAMED).all()
    assert (table["halves"] > 0.8).all()
    means = analysis.prepared.expression.T.groupby(modules.labels).mean().T
    assert (modules.eigengenes.corrwith(means.drop(columns=0)) > 0.98).all()


def test_without_subjects_a_test_is_spearmans(analysis):
    test = analysis.modules.associations.query("module == 3 and value == 'b'").iloc[0]
    expected = spearmanr(analysis.modules.eigengenes[3], analysis.prepared.samples["group"] == "b")
    assert (test["correlation"], test["p_value"]) == pytest.approx(tuple(expected))


def test_repeated_subjects_keep_the_level_and_a_shared_trend_is_found(analysis):
    rng, index = np.random.default_rng(0), analysis.prepared.samples.index
    subject, time = np.divmod(np.arange(60), 6)
    own_trends = rng.normal(size=(10, 400))[subject] * (time - 2.5)[:, None]
    noise = 3 * rng.normal(size=(10, 400))[subject] + own_trends + rng.normal(size=(60, 400))
    samples = pd.DataFrame({"late": time > 2, "ill": subject % 2}, index).astype(str)
    prepared = replace(analysis.prepared, samples=samples, subjects=pd.Series(subject, index, name="subject"))

    def tests(values):
        partition = replace(analysis.modules.partition, eigengenes=pd.DataFrame(values, index))
        return eigengene_associations(prepared, partition).set_index("compared")["p_value"] < 0.05

    levels = tests(noise).groupby("compared").mean()
    assert set(levels.index) == {"between subjects", "within subjects"}
    assert (levels < 0.08).all()
    assert tests(noise + 2 * time[:, None])["within subjects"].mean() > 0.9


def test_a_second_cohort_confirms_only_the_modules_that_it_has(analysis):
    values, _ = planted_tables(seed=1)
    values.iloc[:, TRUTH == 3] = np.random.default_rng(0).permuted(
        values.iloc[:, TRUTH == 3].to_numpy(), axis=0
    )
    shares = following_in_cohort(analysis.modules.partition, robcov.analyze(values).prepared)
    assert shares[:2].min() > 0.9
    assert shares[2] < 0.2


def test_the_users_sets_name_the_modules_by_fishers_test(analysis, tmp_path):
    lines = [["Mine", "", *(f"g{j:03}" for j in range(45, 75, 2))], ["Other", "", "G300", "G301", "G302"]]
    lines.append(["Third", "", *(f"G{j}" for j in range(105, 135)), "ABSENT"])
    (tmp_path / "sets.gmt").write_text("\n".join(map("\t".join, lines)))
    modules = with_paths(analysis, genes={"gene_sets": tmp_path / "sets.gmt"}).modules
    assert modules.table["name"][2] == "Third"
    row, inside = modules.enrichment.set_index("gene_set").loc["Third"], modules.labels == 3
    table = pd.crosstab(inside, inside.index.isin(lines[2]))
    assert row["p_value"] == pytest.approx(fisher_exact(table, alternative="greater").pvalue, rel=1e-6, abs=0)


def test_two_modules_serve_as_pathways(analysis):
    both = analysis.replace(genes={"pathways": ["Module 2", "module 3"], "most_variable": None})
    assert [name[:9] for name in both.table.pathways] == ["Module 2:", "Module 3:"]
    assert set(both.genes) == set(analysis.modules.labels.loc[lambda labels: labels > 1].index)
    assert both.counts["within"].item() >= 18
    with pytest.raises(RobcovError, match=r"no module 9\. Choose one from 1 to 3"):
        _ = analysis.replace(genes={"pathways": ["Module 9"]}).table


def test_in_bladder_the_cell_cycle_follows_the_tumours_and_kegg_can_name_modules(monkeypatch):
    analysis = robcov.analyze("bladder", cohorts={"confirm_in": "synovium"})
    row = analysis.modules.table.set_index("name").loc["Cell cycle"]
    assert (row["follows"], row["technical"]) == ("higher where cancer is Cancer", "")
    assert row["halves"] > 0.5
    assert row["cohort"] > 3 * CHANCE
    assert (analysis.modules.labels[["TOP2A", "FOXM1"]] == row["module"]).all()
    with serving(monkeypatch) as services:
        services.add_kegg()
        assert "KEGG" in set(analysis.replace(genes={"kegg": "hsa"}).modules.library.sets["source"])


def test_sixteen_libraries_show_the_response_to_asbestos_first(public_data):
    folder = public_data / "geo" / "rnaseq"
    described = gzip.decompress((folder / "GSE63966_family.soft.gz").read_bytes()).decode()
    samples = pd.DataFrame({"treatment": re.findall("= treatment: (.*)", described)})
    samples.index = re.findall(r"\^SAMPLE = (\w+)", described)
    modules = robcov.analyze(next(folder.glob("GSE63966_raw*")), samples).modules
    row = modules.table.set_index("module").loc[modules.most_telling]
    assert (modules.labels[["TNFAIP3", "NFKBIA", "CXCL8"]] == row.name).all()
    assert "NF-kB" in row["name"]
    assert re.match("higher .* asbestos", row["follows"])
