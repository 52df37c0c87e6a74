"""ACLIME on a given covariance, (6)-(9), for every λ at once."""

import copy
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from robcov.errors import RobcovError
from robcov.estimators.aclime.column_paths import ColumnPaths
from robcov.estimators.aclime.simplex.simd import padded
from robcov.estimators.arrays import Floats, Ints, check_number, checked_symmetric
from robcov.estimators.scaling import rate

MAX_VARIABLES = 20_000
SMALLEST_LAM = 0.05  # where the search for a number of edges gives up
_LONGEST_STEP, _SHORTEST_STEP = 0.9, 0.975  # the factors by which the search lowers λ
_SAME_LAM = 1e-9


@dataclass(frozen=True)
class EdgeChanges:
    """As λ falls through `lams[i]`, edge (`rows[i]`, `columns[i]`) appears (+1) or disappears (−1)."""

    lams: Floats
    rows: Ints
    columns: Ints
    steps: Ints

    @property
    def settled(self) -> Ints:
        """The last of each run of simultaneous changes."""
        return np.flatnonzero(np.diff(self.lams, append=0.0) < -_SAME_LAM * self.lams)


class ACLIMEPath:
    """The exact estimate as a function of λ. It extends itself as far as asked, and is thread-safe.

    Parameters
    ----------
    covariance : array of shape (p, p)
        Positive definite, as Σ̂ + I/n and the projection (5) are.
    n_samples : int
    delta : float, default=2.0
    epsilon : float, default=2.0
        Assume only 2 + ε finite moments (section 5).

    Examples
    --------
    >>> path = robcov.ACLIMEPath(np.corrcoef(X.T), len(X))
    >>> len(path.edges(path.lam_for_edges(5))[0])
    5
    """

    def __init__(
        self, covariance: ArrayLike, n_samples: int, delta: float = 2.0, *, epsilon: float = 2.0
    ) -> None:
        check_number("n_samples", n_samples, above=1, whole=True)
        check_number("delta", delta)
        sigma = checked_symmetric(covariance, "covariance")
        self._variances = sigma.diagonal().copy()
        if self._variances.min() <= 0:
            raise RobcovError(f"Variable {np.argmin(self._variances) + 1} has no variance. Leave it out.")
        if len(sigma) > MAX_VARIABLES:
            raise RobcovError(f"ACLIME takes at most {MAX_VARIABLES:,} variables, not {len(sigma):,}.")
        self.delta = delta
        self._rate = rate(n_samples, len(sigma), epsilon)
        # The solver's tolerances suit a largest entry of one.
        self._unit = self._variances.max()
        sigma /= self._unit
        self._sigma, self._shape = padded(sigma), sigma.shape
        self._stage_two = ColumnPaths(self._sigma, np.sqrt(sigma.diagonal()))
        self._stage_one: dict[float, Floats] = {}

    @property
    def nbytes(self) -> int:
        return self._stage_two.nbytes

    def with_delta(self, delta: float) -> "ACLIMEPath":
        """The path for another δ. It shares this one's second stage, which δ only rescales."""
        check_number("delta", delta)
        other = copy.copy(self)
        other.delta = delta
        return other

    @property
    def first_stage(self) -> Floats:
        """The diagonal of (6), cut as in (7)."""
        if self.delta not in self._stage_one:
            p = len(self._sigma)
            solution = ColumnPaths(self._sigma, np.ones(p), self.delta * self._rate).solve(np.zeros(p))
            diagonal = solution.values[solution.positions % (p + 1) == 0] / self._unit
            if len(diagonal) < p or diagonal.min() <= 0:
                raise RobcovError(
                    "The covariance is not positive definite. Project it with project_max_norm."
                )
            self._stage_one[self.delta] = np.where(self._variances <= 1 / self._rate, diagonal, self._rate)
        return self._stage_one[self.delta]

    @property
    def _t_per_lam(self) -> Floats:
        return self._rate * np.sqrt(self.first_stage * self._unit)

    @property
    def lam_max(self) -> float:
        """The λ above which the whole estimate is zero."""
        return float(np.max(1 / (self._t_per_lam * np.sqrt(self._sigma.diagonal()))))

    def _entries(self, lam: float) -> tuple[Ints, Floats]:
        check_number("lam", lam)
        solution = self._stage_two.solve(lam * self._t_per_lam)
        return solution.positions, solution.values / self._unit

    def second_stage(self, lam: float) -> Floats:
        """The columns of (8), before they are made symmetric."""
        positions, values = self._entries(lam)
        transposed = np.zeros(self._shape)
        transposed.flat[positions] = values
        return transposed.T

    def _symmetrised(self, lam: float) -> tuple[Ints, Ints, Floats]:
        """The nonzero upper triangle of (9): of two mirrored entries, the smaller in size."""
        positions, values = self._entries(lam)
        columns, rows = np.divmod(positions, len(self._sigma))
        below = np.flatnonzero(rows >= columns)
        mirrored = rows[below] * len(self._sigma) + columns[below]
        mirrors = np.minimum(np.searchsorted(positions, mirrored), len(positions) - 1)
        found = positions[mirrors] == mirrored
        kept = below[found]
        lower, upper = values[kept], values[mirrors[found]]
        return columns[kept], rows[kept], np.where(np.abs(upper) <= np.abs(lower), upper, lower)

    def precision(self, lam: float) -> Floats:
        rows, columns, values = self._symmetrised(lam)
        precision = np.zeros(self._shape)
        precision[rows, columns] = precision[columns, rows] = values
        return precision

    def edges(self, lam: float) -> tuple[Ints, Ints]:
        """The rows and columns of the nonzero entries above the diagonal."""
        rows, columns, _ = self._symmetrised(lam)
        return rows[rows < columns], columns[rows < columns]

    def edge_changes(self, lam: float) -> EdgeChanges:
        """Every change in the set of edges from `lam_max` down to `lam`."""
        check_number("lam", lam)
        t_per_lam = self._t_per_lam
        self._stage_two.extend(lam * t_per_lam)
        changes = self._stage_two.support_changes()
        lams = changes.times / t_per_lam[changes.columns]
        kept = np.flatnonzero((lams > lam) & (changes.rows != changes.columns))
        kept = kept[np.argsort(-lams[kept], kind="stable")]
        low = np.minimum(changes.rows[kept], changes.columns[kept])
        high = np.maximum(changes.rows[kept], changes.columns[kept])
        steps = changes.steps[kept]

        # An edge exists while both of its entries are nonzero, so keep a running count for each pair.
        pairs = low * len(t_per_lam) + high
        by_pair = np.argsort(pairs, kind="stable")
        after = np.cumsum(steps[by_pair])
        before = after - steps[by_pair]
        base = before[np.searchsorted(pairs[by_pair], pairs[by_pair])]
        flips = np.sort(by_pair[np.maximum(before, after) - base == 2])
        return EdgeChanges(lams[kept][flips], low[flips], high[flips], steps[flips])

    def nearest_lam_for_edges(self, n_edges: int) -> float:
        """As `lam_for_edges`, but a count that cannot be reached gives the λ with the most edges."""
        check_number("n_edges", n_edges, above=-1, whole=True)
        lam, p = self.lam_max, len(self._sigma)
        if n_edges == 0 or p == 1:
            first = self.nearest_lam_for_edges(1) if p > 1 else lam / 2
            return float((lam + max(self.edge_changes(first).lams, default=0.0)) / 2)
        n_edges = min(n_edges, p * (p - 1) // 2)
        floor = SMALLEST_LAM * min(1.0, lam)
        known = float(np.max(self._stage_two.reach / self._t_per_lam)) * (1 + _SAME_LAM)
        lam = max(min(lam * _LONGEST_STEP / 2, known), floor)
        while True:
            changes = self.edge_changes(lam)
            settled = changes.settled
            counts, upper = np.cumsum(changes.steps)[settled], changes.lams[settled]
            midpoints = (upper + np.append(upper[1:], lam)) / 2
            closed = len(counts) - (lam > floor)  # the last interval may go on below lam
            for index in np.flatnonzero(counts[:closed] >= n_edges):
                # Among ties, an entry can be in the basis and still be zero.
                if len(self.edges(midpoints[index])[0]) >= n_edges:
                    return float(midpoints[index])
            if lam == floor:
                return float(midpoints[np.argmax(counts)]) if len(counts) else floor
            # Pivots rise steeply as λ falls, so the steps shorten as the count comes near.
            share = counts[-1] / n_edges if len(counts) else 0.0
            lam = max(lam * float(np.clip(share ** (1 / 6), _LONGEST_STEP, _SHORTEST_STEP)), floor)

    def lam_for_edges(self, n_edges: int) -> float:
        """Coming from large λ, the midpoint of the first interval with at least `n_edges` edges.

        Edges that appear at the same λ can take the count past `n_edges`.
        """
        lam = self.nearest_lam_for_edges(n_edges)
        if (most := len(self.edges(lam)[0])) < n_edges:
            raise RobcovError(f"{n_edges} edges cannot be reached: the most is {most}. Ask for fewer.")
        return lam


def aclime(covariance: ArrayLike, n_samples: int, *, lam: float, delta: float = 2.0) -> Floats:
    """The precision matrix of (6)-(9) in Avella-Medina et al. (2018), as printed.

    Parameters
    ----------
    covariance : array of shape (p, p)
    n_samples : int
    lam : float
    delta : float, default=2.0

    Examples
    --------
    >>> robcov.aclime(np.corrcoef(X.T), len(X), lam=1.0).shape
    (10, 10)
    """
    return ACLIMEPath(covariance, n_samples, delta).precision(lam)
