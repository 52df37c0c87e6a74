import numpy as np

from benchmarks.null_studies import logs
from robcov.studies.preparation.offsets import loading_offsets


def test_unequal_loading_is_found_and_a_shared_programme_is_left_alone():
    rng = np.random.default_rng(0)
    values, rise = logs(rng, np.zeros((60, 150))), rng.normal(0, 0.5, (60, 1))
    assert np.corrcoef(loading_offsets(values + rise), rise[:, 0])[0, 1] > 0.98
    assert loading_offsets(values) is None
    assert loading_offsets(values + rise * rng.uniform(0, 2, 150)) is None
    assert loading_offsets(values - values.mean(axis=0) + rise) is None
