"""A visitor's choices and files outlast what she does next."""

import pandas as pd
import pytest

from robcov.settings import GeneSet
from tests import services
from tests.dashboard.visiting import opened

pytestmark = pytest.mark.usefixtures("figures")

GENES = ["TLR4", "TLR2", "MYD88", "IRAK4", "TRAF6", "NFKB1", "CD14", "LY96", "IL6", "TNF"]
TABLE = services.expression(GENES, 16).rename_axis("gene")
SHEET = pd.DataFrame({"sex": ["f", "m"] * 8, "batch": list("aabb") * 4}, pd.Index(list(TABLE), name="sample"))
COUNTS_FILE, SHEET_FILE = ("mine.csv", TABLE.to_csv()), ("sheet.csv", SHEET.to_csv())
QUICK = {"methods": '["sample"]', "tuning.edges": "3", "preparation.correct": "false"}
DEMO = QUICK | {"source.study": "synovium", "genes.pathways": "[]", "genes.most_variable": "10"}
CHOICES = {"keep": (("sex", "f"),), "exclude": ("GSM1",), "adjust": ("batch",)}


def labelled(widgets, label):
    return next(each for each in widgets if each.label.replace("\\", "").startswith(label))


def ran(widget):
    app = widget.run()
    assert not app.exception
    return app


def press(app, label):
    ran(labelled(app.button, label).click())


def give(app, label, *files):
    field = labelled(app.file_uploader, label)
    uploads = [(name, text.encode(), "text/plain") for name, text in files]
    ran(field.set_value(uploads if field.accept_multiple_files else uploads[0]))


def warnings(app):
    return " ".join(each.value for each in app.warning).replace("\\", "")


def settings(app):
    return app.session_state["settings"]


def change(app, **changes):
    app.session_state["settings"] = settings(app).replace(**changes)
    assert not ran(app).error


def open_files(app, table=COUNTS_FILE, sheet=None):
    press(app, "Open a study")
    give(app, "Expression", table)
    if sheet:
        give(app, "Sample sheet", sheet)
    press(app, "Analyse")
    return app


def reloaded(app):
    return opened(
        {name: value if isinstance(value, str) else value[0] for name, value in app.query_params.items()}
    )


@pytest.fixture
def app():
    """Her own study, as she has prepared it."""
    app = open_files(opened(DEMO), sheet=SHEET_FILE)
    change(app, preparation=CHOICES)
    return app


def choose_genes(app, source):
    press(app, "KEGG and other genes")
    ran(labelled(app.radio, "Source").set_value(source))


def test_misspelt_genes_are_named_before_anything_changes_and_the_list_can_be_edited(app):
    before = settings(app)
    choose_genes(app, "Pasted list")
    app.text_area[0].set_value("TLR4 TLRR2 MYD8 IRAK4 TP53")
    press(app, "Use only these")
    assert settings(app) == before
    assert "2 of 5 genes can be used. This study has no TLRR2, MYD8, TP53" in warnings(app)
    press(app, "Take the first suggestion")
    press(app, "Use only those found")
    assert settings(app).genes.pathways[0].genes == ("TLR4", "TLR2", "MYD88", "IRAK4", "TP53")

    press(app, "Edit a list")
    ran(app.text_area[0].set_value(app.text_area[0].value.replace("TP53", "IL6")))
    press(app, "Save")
    assert [each.genes[-1] for each in settings(app).genes.pathways] == ["IL6"]


def test_a_reload_asks_for_each_file_and_gives_the_same_analysis(app):
    again = reloaded(app)
    assert len(again.file_uploader) == 2
    give(again, "It needs mine.csv", ("other.csv", "other"))
    assert "is another file" in again.error[1].value
    give(again, "It needs mine.csv", ("renamed.csv", COUNTS_FILE[1]))
    give(again, "It needs sheet.csv", SHEET_FILE)
    assert again.session_state["last good"] == settings(app)


def test_files_given_again_in_the_dialog_keep_the_choices_that_still_apply(app):
    assert settings(open_files(reloaded(app), sheet=SHEET_FILE)) == settings(app)
    without_sheet = open_files(reloaded(app))
    assert settings(without_sheet).preparation.exclude == ("GSM1",)
    assert "no longer has sex: f, batch" in warnings(without_sheet).replace(":gray[]", "")


def test_a_sheet_is_added_alone_and_one_that_misses_samples_says_so_at_once():
    app = open_files(opened(DEMO))
    change(app, preparation={"exclude": ["GSM1"]})
    press(app, "Add a sample sheet")
    give(app, "Sample sheet", ("half.csv", SHEET[:8].to_csv()))
    assert "GSM9" in warnings(app) or "GSM10" in warnings(app)
    press(app, "Use this sheet")
    assert settings(app).source.sample_sheet.name == "half.csv"
    assert settings(app).preparation.exclude == ("GSM1",)
    assert "half.csv" in warnings(app)


def test_her_study_is_as_she_left_it_after_a_demo_and_another_upload(app):
    change(app, genes={"pathways": [GeneSet(name="Four", genes=GENES[:4])], "most_variable": None})
    hers = settings(app)
    ran(app.selectbox(key="study").set_value("Synovium in arthritis"))
    assert settings(app).preparation.keep == ()
    open_files(app, ("mine.csv", (TABLE + 1).to_csv()))
    back = []
    for label in [label for label in app.selectbox(key="study").options if "mine.csv" in label]:
        back.append(ran(app.selectbox(key="study").set_value(label)).session_state["last good"])
    assert len(back) == 2
    assert hers in back


def test_the_sets_that_a_study_has_stay_and_the_others_are_named():
    app = opened(DEMO)
    sets = [
        GeneSet(name=name, genes=genes)
        for name, genes in {"A": GENES[:3], "Lipids": ["LPL", "CD36"], "B": GENES[3:6]}.items()
    ]
    change(app, genes={"pathways": [*sets, "Around LPL"], "most_variable": None})
    assert settings(open_files(app)).genes.pathways == (sets[0], sets[2])
    assert "no usable gene of Lipids, Around LPL" in warnings(app)


def test_sets_of_one_name_in_two_files_keep_their_own_genes(app):
    for name, genes, button in (("a.gmt", GENES[:3], "Use only"), ("b.gmt", GENES[3:7], "Add these")):
        choose_genes(app, "GMT file")
        give(app, "GMT files", (name, "\t".join(["Set", "", *genes])))
        box = labelled(app.multiselect, "Gene sets")
        ran(box.set_value(box.options[-1:]))
        press(app, button)
    assert list(app.session_state["last networks"][0].genes) == sorted(GENES[:7])


def test_the_preview_asks_which_family_of_columns_holds_the_samples():
    counts = (2**TABLE).round().astype(int)
    table = pd.concat([counts.add_suffix("_count"), (counts / counts.sum() * 1e6).add_suffix("_cpm")], axis=1)
    app = opened(DEMO)
    press(app, "Open a study")
    give(app, "Expression", ("both.csv", table.to_csv()))
    assert labelled(app.selectbox, "Column of genes").value == "gene"
    families = labelled(app.radio, "Which values?")
    ran(families.set_value(next(at for at, label in enumerate(families.options) if "cpm" in label)))
    samples = labelled(app.multiselect, "Samples")
    assert samples.value == list(table)[16:]
    press(app, "Analyse")
    assert app.session_state["last good"].source.sample_columns == ("*_cpm",)


def test_the_papers_analysis_offers_the_groups_if_none_has_48(monkeypatch):
    monkeypatch.setattr("robcov.studies.paper.N_SAMPLES", 47)
    with services.serving(monkeypatch) as served:
        served.add_two_platform_series()
        served.add_kegg()
        app = opened(DEMO)
        press(app, "The paper's analysis")
        assert "no single group" in warnings(app)
        assert settings(app).source.study == "synovium"
        assert labelled(app.selectbox, "Samples to analyse").options[-1] == "All 60 samples, pooled"
        press(app, "Analyse these")
    assert settings(app).preparation.keep == (("calcium", "high"),)
