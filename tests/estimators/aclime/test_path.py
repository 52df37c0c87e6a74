import pickle
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

from robcov import ACLIMEPath, Analysis, RobcovError, aclime, progress
from robcov.estimators.aclime import column_paths
from robcov.estimators.pilots.named import aclime_input
from robcov.estimators.scaling import rate
from robcov.simulation import draw, make_model


def simulated(n, p, seed=0):
    return draw(make_model("banded", p), n, "t", seed)


def sample_input(n, p):
    return aclime_input("sample", simulated(n, p)).matrix


def with_ties(kind):
    X = simulated(12, 14)
    if kind == "duplicates":
        X[:, 1], X[:, 2], X[:, 9] = X[:, 0], -X[:, 0], X[:, 8]
        return aclime_input("sample", X).matrix
    if kind == "signs":
        return np.sign(X).T @ np.sign(X) / 12 + np.eye(14) / 12
    return np.full((14, 14), 0.8) + 0.2 * np.eye(14)


@pytest.mark.parametrize(
    ("pilot", "n", "p", "lam", "delta"),
    [("sample", 10, 18, 0.3, 0.5), ("huber", 12, 18, 1.0, 2.0), ("kendall", 60, 12, 0.1, 0.2)],
)
def test_agrees_with_the_printed_programs(reference, pilot, n, p, lam, delta):
    sigma = aclime_input(pilot, simulated(n, p)).matrix
    expected = reference.aclime_as_printed(sigma, n, lam=lam, delta=delta)
    assert np.count_nonzero(expected) > p
    np.testing.assert_allclose(aclime(sigma, n, lam=lam, delta=delta), expected, atol=1e-7, rtol=0)


def test_agrees_with_unequal_variances_where_the_cut_applies(reference):
    scale = np.geomspace(0.5, 3, 10)
    sigma = sample_input(30, 10) * np.outer(scale, scale)
    path = ACLIMEPath(sigma, 30, 0.1)
    assert 0 < np.sum(path.first_stage == rate(30, 10)) < 10
    expected = reference.aclime_as_printed(sigma, 30, lam=0.6, delta=0.1)
    np.testing.assert_allclose(path.precision(0.6), expected, atol=1e-7, rtol=0)


@pytest.mark.parametrize(("study", "pilot"), [("flu_blood", "sample"), ("bladder", "huber")])
def test_agrees_with_the_printed_programs_on_real_data(reference, study, pilot):
    X = Analysis().replace(source={"study": study}, preparation={"correct": False}).values
    sigma = aclime_input(pilot, X).matrix
    columns = ACLIMEPath(sigma, len(X)).second_stage(0.9)
    for v in (3, 70, 140):
        expected = reference.second_stage(sigma, len(X), 0.9, 2.0, v)
        np.testing.assert_allclose(columns[:, v], expected, atol=1e-7, rtol=0)


@pytest.mark.parametrize("kind", ["duplicates", "signs", "equal"])
def test_reaches_the_optimum_among_ties(reference, kind):
    sigma = with_ties(kind)
    path = ACLIMEPath(sigma, 12, 0.5)
    columns = path.second_stage(0.2)
    bounds = 0.2 * rate(12, 14) * np.sqrt(np.outer(sigma.diagonal(), path.first_stage))
    assert (np.abs(sigma @ columns - np.eye(14)) <= bounds + 1e-9).all()
    for v in range(0, 14, 2):  # the optimum need not be unique, but its norm is
        expected = reference.second_stage(sigma, 12, 0.2, 0.5, v)
        assert np.abs(columns[:, v]).sum() == pytest.approx(np.abs(expected).sum(), abs=1e-7)


@pytest.mark.parametrize(("p", "lam"), [(230, 0.55), (530, 1.0)])
def test_long_paths_and_long_rows_stay_exact(reference, p, lam):
    sigma = sample_input(60, p)
    columns = ACLIMEPath(sigma, 60).second_stage(lam)
    np.testing.assert_allclose(columns[:, -9], reference.second_stage(sigma, 60, lam, 2, p - 9), atol=1e-7)


@pytest.mark.parametrize(
    ("sigma", "threads"), [(sample_input(12, 30), 4), (with_ties("duplicates"), 1), (with_ties("signs"), 1)]
)
def test_earlier_requests_change_no_answer(sigma, threads):
    path = ACLIMEPath(sigma, 12)
    lams = [1.5, 0.9, 1.2, 0.3, 0.7, 0.31, 0.1]
    with ThreadPoolExecutor(threads) as pool:
        answers = list(pool.map(path.precision, lams))
    for lam, answer in zip(lams, answers, strict=True):
        np.testing.assert_array_equal(answer, aclime(sigma, 12, lam=lam))
    np.testing.assert_array_equal(path.with_delta(0.4).precision(1), aclime(sigma, 12, lam=1, delta=0.4))
    np.testing.assert_array_equal(pickle.loads(pickle.dumps(path)).precision(0.08), path.precision(0.08))


def test_edge_changes_give_the_count_at_every_lam():
    path = ACLIMEPath(sample_input(30, 40), 30)
    changes = path.edge_changes(0.4)
    assert (changes.steps == -1).any()
    for lam in np.linspace(0.41, path.lam_max, 40):
        assert changes.steps[changes.lams > lam].sum() == len(path.edges(lam)[0])


@pytest.mark.parametrize("n_edges", [0, 1, 25, 120])
def test_lam_for_edges_is_in_the_first_interval_with_that_many(n_edges):
    path = ACLIMEPath(sample_input(30, 40), 30)
    lam = path.lam_for_edges(n_edges)
    assert len(path.edges(lam)[0]) == n_edges
    assert max(len(path.edges(larger)[0]) for larger in np.linspace(lam, path.lam_max, 200)) == n_edges
    path.precision(0.2)
    assert path.lam_for_edges(n_edges) == pytest.approx(lam, rel=1e-10)


def test_a_tie_gives_all_its_edges_and_an_unreachable_count_is_named():
    path = ACLIMEPath(np.kron(np.eye(3), [[1, 0.6], [0.6, 1]]), 100)
    assert len(path.edges(path.lam_for_edges(2))[0]) == 3
    with pytest.raises(RobcovError, match="4 edges cannot be reached: the most is 3"):
        path.lam_for_edges(4)


def test_abandoned_work_leaves_the_path_sound():
    sigma = sample_input(40, 120)
    path, reports = ACLIMEPath(sigma, 40), []
    path.precision(2)

    def abandon(task, fraction):
        reports.append(task)
        if len(reports) == 2:
            raise KeyboardInterrupt

    with progress.listening(abandon), pytest.raises(KeyboardInterrupt):
        path.precision(0.4)
    np.testing.assert_array_equal(path.precision(0.4), aclime(sigma, 40, lam=0.4))


def test_a_path_past_the_limit_is_refused_not_cut_off(monkeypatch):
    monkeypatch.setattr(column_paths, "MAX_BREAKPOINTS", 500)
    with pytest.raises(RobcovError, match="exceeds 500 breakpoints"):
        aclime(sample_input(30, 40), 30, lam=0.2)


@pytest.mark.parametrize(
    ("covariance", "lam", "cause"),
    [
        (np.ones((3, 3)), 0.01, "singular"),
        (np.ones((2, 3)), 1, "square"),
        ([[1, np.nan], [np.nan, 1]], 1, "NaN"),
        ([[1, 0.5], [0.1, 1]], 1, "symmetric"),
        (np.diag([1.0, 0.0]), 1, "Variable 2 has no variance"),
        (np.eye(2), -1, "lam"),
    ],
)
def test_bad_input_names_its_cause(covariance, lam, cause):
    with pytest.raises(RobcovError, match=cause):
        aclime(covariance, 50, lam=lam)
