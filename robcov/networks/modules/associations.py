"""What the eigengenes follow: the samples' characteristics, their batches, or the quality of the arrays."""

import re
from collections.abc import Iterator

import numpy as np
import pandas as pd

from robcov.estimators.arrays import Floats
from robcov.estimators.inference import FDR, p_values, q_values
from robcov.estimators.scaling import unit_rows
from robcov.networks.modules.partition import Partition
from robcov.studies import PreparedStudy
from robcov.studies.preparation.adjustment import quantity

COLUMNS = ["module", "characteristic", "value", "correlation", "p_value", "compared"]
MIN_UNITS = 3  # samples with a value, and subjects in a comparison
FOLLOWS = 0.5  # the share of an eigengene's variance that a technical cause must explain
_BATCH = re.compile(r"batch|plate\b|chip|slide|lane|flow.?cell|\brun\b|\b(scan|hyb)|\bdate\b", re.IGNORECASE)


def eigengene_associations(prepared: PreparedStudy, partition: Partition) -> pd.DataFrame:
    """A rank test of each eigengene against each quantity, and against each value of the other
    characteristics beside the rest. Bad arrays take no part."""
    eigengenes, samples = partition.eigengenes[prepared.good], _characteristics(prepared)
    subjects = samples.index.to_series() if prepared.subjects is None else prepared.subjects[prepared.good]
    rows = []
    for name, column in samples.items():
        for value, contrast in _contrasts(column.dropna()):
            present = column.notna().to_numpy()
            ranks = eigengenes[present].rank().to_numpy()
            correlation, p, compared = _test(contrast, ranks, pd.factorize(subjects[present])[0])
            tests = zip(eigengenes.columns, correlation, p, strict=True)
            rows += [(module, name, value, *test, compared) for module, *test in tests]
    table = pd.DataFrame(rows, columns=COLUMNS).astype(
        {"module": int, "correlation": float, "p_value": float}
    )
    table.insert(5, "q_value", q_values(table["p_value"].to_numpy()))
    return table.sort_values("module", kind="stable", ignore_index=True)


def _characteristics(prepared: PreparedStudy) -> pd.DataFrame:
    subject = [] if prepared.subjects is None else [prepared.subjects.name]
    return prepared.samples[prepared.good].drop(columns=subject, errors="ignore")


def _contrasts(column: pd.Series) -> Iterator[tuple[str, Floats]]:
    if (numbers := quantity(column)) is not None:
        yield "", numbers.fillna(numbers.median()).rank().to_numpy()
        return
    counts = column.value_counts().sort_index()
    usable = counts.index[(counts >= MIN_UNITS) & (len(column) - counts >= MIN_UNITS)]
    for value in usable:
        yield str(value), (column == value).to_numpy(dtype=float)


def _test(contrast: Floats, ranks: Floats, subjects: np.ndarray) -> tuple[Floats, Floats, str]:
    """Each subject counts once: by its own trend if the contrast varies within subjects, else by its mean."""
    both = pd.DataFrame(np.column_stack([contrast, ranks]))
    means = both.groupby(subjects).mean().to_numpy()
    within = both.to_numpy() - means[subjects]
    varied = np.bincount(subjects, within[:, 0] ** 2) > 1e-9
    if varied.sum() >= MIN_UNITS and 3 * within[:, 0].var() > contrast.var():
        trends = pd.DataFrame(within[:, :1] * within[:, 1:]).groupby(subjects).sum().to_numpy()[varied]
        # Student's one-sample t is that of the correlation, without centring, with a constant.
        agreement = unit_rows(trends.T).sum(axis=1) / np.sqrt(len(trends))
        return _correlations(within), p_values(agreement, np.array(len(trends) - 1)), "within subjects"
    correlation = _correlations(means - means.mean(axis=0))
    compared = "samples" if len(means) == len(subjects) else "between subjects"
    return correlation, p_values(correlation, np.array(len(means) - 2)), compared


def _correlations(centred: Floats) -> Floats:
    """Of the first column with each of the others."""
    unit = unit_rows(centred.T)
    return np.clip(unit[1:] @ unit[0], -1, 1)


def best_first(associations: pd.DataFrame) -> pd.DataFrame:
    """Of the two values of a characteristic, whose tests are the same, that where the module is higher."""
    return associations.iloc[
        np.lexsort((-associations["correlation"], associations["p_value"].astype(np.float32)))
    ]


def strongest_associations(associations: pd.DataFrame) -> pd.Series:
    """For each module that has one, its best association in words."""
    best = best_first(associations[associations["q_value"] <= FDR]).drop_duplicates("module")
    return pd.Series([association_text(row) for _, row in best.iterrows()], best["module"], dtype=object)


def association_text(row: pd.Series) -> str:
    name, value, is_up = row["characteristic"], row["value"], row["correlation"] > 0
    if value:
        return f"{'higher' if is_up else 'lower'} where {name} is {value}"
    return f"{'rises' if is_up else 'falls'} with {name}"


def technical_causes(prepared: PreparedStudy, partition: Partition) -> pd.Series:
    """For each module, the batch or measure of quality that explains half of it, and more than any other
    characteristic does; or ""."""
    ranks, samples = partition.eigengenes[prepared.good].rank(), _characteristics(prepared)
    technical, others = {"": pd.Series(FOLLOWS, ranks.columns)}, {"": pd.Series(0.0, ranks.columns)}
    for name, column in prepared.quality[prepared.good].drop(columns="bad").items():
        technical[f"array quality ({name})"] = _explained(ranks, column)
    for name, column in samples.items():
        is_batch = _BATCH.search(str(name).replace("_", " "))
        numbers = None if is_batch else quantity(column)
        shares = _explained(ranks, column.astype(object) if numbers is None else numbers)
        (technical if is_batch else others)[str(name)] = shares
    causes = pd.DataFrame(technical)
    return causes.idxmax(axis=1).where(causes.max(axis=1) >= pd.DataFrame(others).max(axis=1), "")


def _explained(ranks: pd.DataFrame, column: pd.Series) -> pd.Series:
    """The adjusted R² of each eigengene's ranks on a quantity's ranks, or on groups."""
    n, centred = len(ranks), ranks - ranks.mean()
    if pd.api.types.is_float_dtype(column):
        order = column.fillna(column.median()).rank().to_numpy()
        freedom, shares = 1, _correlations(np.column_stack([order - order.mean(), centred])) ** 2
    else:
        groups = pd.factorize(column, use_na_sentinel=False)[0]
        fitted = centred.groupby(groups).transform("mean")
        freedom, shares = groups.max(), ((fitted**2).sum() / (centred**2).sum()).to_numpy()
    adjusted = 1 - (1 - shares) * (n - 1) / (n - 1 - freedom) if freedom < n / 2 else 0.0
    return pd.Series(adjusted, ranks.columns, dtype=float)
