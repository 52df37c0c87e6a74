import pytest

import robcov
from robcov import RobcovError, Settings
from robcov.studies.preparation.renaming import renamed, with_new_name, with_renamings

STATE, LONG = "disease state", "synovial tissue isolated from osteoarthritic joint"


@pytest.fixture(scope="module")
def study():
    return robcov.fetch_study("synovium")


def test_two_spellings_become_one_group(study):
    merged = renamed(study, [("Disease State", LONG, "osteoarthritis")])
    assert merged.samples[STATE].value_counts().tolist() == [10, 10, 10]
    assert study.samples[STATE].nunique() == 4


@pytest.mark.parametrize(
    ("value", "new", "message"), [("gout", "x", "No sample has"), (LONG, " ", "is empty")]
)
def test_a_wrong_renaming_is_named(study, value, new, message):
    with pytest.raises(RobcovError, match=message):
        renamed(study, [(STATE, value, new)])


def test_kept_and_compared_groups_follow_their_new_names_and_back(study):
    before = Settings().replace(
        preparation={"keep": [(STATE, LONG), (STATE, "healthy control")]},
        evidence={"group": STATE, "levels": ("healthy control", LONG)},
    )
    once = with_new_name(before, study, STATE, [LONG], "joint")
    twice = with_new_name(once, study, STATE, ["joint"], "OA")
    assert twice.preparation.rename == ((STATE, LONG, "OA"),)
    assert twice.preparation.keep == ((STATE, "OA"), (STATE, "healthy control"))
    assert twice.evidence.levels == ("healthy control", "OA")
    assert with_renamings(twice, study, ()) == before
