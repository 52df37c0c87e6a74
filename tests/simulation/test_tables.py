import joblib
import numpy as np
import pandas as pd
import pytest
from pandas.testing import assert_frame_equal

from robcov import ACLIME, AdaptiveThresholding, RobcovError, progress
from robcov.simulation import tables
from robcov.simulation.journal import FILE_NAME
from robcov.simulation.replication import ACLIME_LAMS, THRESHOLD_LAMS, Replication, errors_of
from robcov.simulation.tables import KEYS, layout, printed_tables, run_table

SMALL = {"n": 40, "p": 8, "replications": 3, "distributions": ["t"], "pilots": ["sample", "huber"]}


@pytest.fixture
def computed(monkeypatch):
    jobs = []
    monkeypatch.setattr(tables, "errors_of", lambda job: jobs.append(job) or errors_of(job))
    return jobs


@pytest.mark.parametrize("pilot", ["sample", "huber"])
def test_a_replication_of_table_1_is_the_public_estimator_at_its_best_lambda(pilot):
    job = Replication(1, 60, 12, 0, 0, "t", pilot)
    fits = [AdaptiveThresholding(pilot, lam=lam).fit(job.samples()) for lam in THRESHOLD_LAMS]
    truth = job.model().covariance
    best = min(np.linalg.norm(fit.covariance_ - truth, 2) for fit in fits)
    assert errors_of(job) == pytest.approx([best, np.abs(fits[0].pilot_covariance_ - truth).max()])


@pytest.mark.parametrize("pilot", ["sample", "huber"])
def test_a_replication_of_table_2_is_the_public_estimator_at_its_best_lambda(pilot):
    job = Replication(2, 100, 10, 0, 0, "normal", pilot)
    fits = [ACLIME(pilot=pilot, lam=lam).fit(job.samples()) for lam in ACLIME_LAMS]
    best = min(np.linalg.norm(fit.precision_ - job.model().precision, 2) for fit in fits)
    assert errors_of(job)[0] == pytest.approx(best)


@pytest.mark.parametrize("table", [1, 2])
def test_a_cell_is_the_mean_of_its_replications(table):
    cell = run_table(table, **SMALL).set_index(KEYS).loc[table, "t", "max", "huber"]
    errors = [errors_of(Replication(table, 40, 8, 0, number, "t", "huber"))[1] for number in range(3)]
    assert cell["mean"] == pytest.approx(np.mean(errors))
    assert cell["standard_error"] == pytest.approx(np.std(errors, ddof=1) / 3**0.5)
    assert cell["printed"] == {1: 1.87, 2: 0.81}[table]


def test_the_layout_puts_our_row_above_the_printed_one():
    shown = layout(run_table(1, **SMALL | {"pilots": ["huber", "spearman"], "replications": 1}))
    assert list(shown["source"]) == ["robcov", "printed"] * 2
    assert list(shown.iloc[1]) == ["t", "spectral", "printed", "3.92 (0.06)", ""]
    assert float(shown["huber"][0]) > 0
    assert len(printed_tables()) == 64


def test_other_processes_give_the_same_table():
    with joblib.parallel_config("loky"):
        elsewhere = run_table(1, **SMALL)
    assert_frame_equal(elsewhere, run_table(1, **SMALL))


@pytest.mark.filterwarnings("ignore:.*tasks.*:UserWarning")  # joblib remarks on the abandoned jobs
def test_an_interrupted_run_carries_on_where_it_stopped(tmp_path):
    def interrupt_halfway(task, fraction):
        if fraction >= 0.5:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt), progress.listening(interrupt_halfway):
        run_table(1, **SMALL, resume=tmp_path)
    fractions = []
    with progress.listening(lambda task, fraction: fractions.append(fraction)):
        resumed = run_table(1, **SMALL, resume=tmp_path)
    assert fractions == [0, 1 / 3, 2 / 3, 1]
    assert_frame_equal(resumed, run_table(1, **SMALL), check_exact=True)


def test_damaged_and_cut_off_lines_are_computed_again(tmp_path, computed):
    whole = run_table(1, **SMALL, resume=tmp_path)
    journal = tmp_path / FILE_NAME
    journal.write_bytes(b"\xff\x00" + journal.read_bytes().replace(b": [", b": [9", 1)[:-5])
    for _ in range(2):
        assert_frame_equal(run_table(1, **SMALL, resume=tmp_path), whole)
        assert len(computed) == 6 + 2


@pytest.mark.parametrize("change", [{"seed": 1}, {"n": 41}, {"p": 9}])
def test_results_of_other_settings_are_not_reused(tmp_path, computed, change):
    first, second = (run_table(1, **options, resume=tmp_path) for options in (SMALL, SMALL | change))
    assert len(computed) == 12
    assert pd.Series.ne(first["mean"], second["mean"]).all()


def test_results_of_another_version_are_not_reused(tmp_path, computed, monkeypatch):
    run_table(1, **SMALL, resume=tmp_path)
    monkeypatch.setattr("robcov.simulation.journal.version", lambda package: "0.0")
    run_table(1, **SMALL, resume=tmp_path)
    assert len(computed) == 12


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"table": 3}, "table must be"),
        ({"p": 10**6}, "p must be"),
        ({"pilots": ["hubert"]}, "pilot must be"),
        ({"distributions": []}, "at least one distribution"),
        ({"resume": __file__}, "Cannot keep results"),
    ],
)
def test_an_impossible_request_is_named(change, cause):
    with pytest.raises(RobcovError, match=cause):
        run_table(**{"table": 1} | SMALL | change)
