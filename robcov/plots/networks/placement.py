"""The geometry of a picture: discs, even places within them, and who takes which place."""

import math
from collections.abc import Sequence

import numpy as np
import scipy
from scipy import sparse

from robcov.estimators.arrays import Floats, Ints

ASPECT = 1.2  # a layout fills [0, ASPECT] × [0, 1]
MARGIN = 0.06  # room above and below for the pathways' names
_GOLDEN_ANGLE = math.pi * (3 - math.sqrt(5))


def on_circle(angles: np.ndarray) -> Floats:
    return np.column_stack([np.cos(angles), np.sin(angles)])


def sunflower(count: int) -> Floats:
    """Evenly spread points inside the unit disc."""
    steps = np.arange(count)
    radii = np.sqrt(steps + 0.5) / (math.sqrt(count) + 0.7) * (count > 1)
    return radii[:, None] * on_circle(steps * _GOLDEN_ANGLE)


def shorten_ties(xy: Floats, members: Sequence[Ints], ties: sparse.csr_array) -> None:
    """Let each group's `members` exchange their places in `xy`, so that those with ties lie close."""
    _gather(xy, members, ties)
    _trade_places(xy, members, ties)


def best_places(places: Floats, ties: Floats) -> Floats:
    """For a few things, the places that make their ties shortest: the best of several runs of exchanges."""
    weights = np.pad(ties, (0, len(places) - len(ties)))
    random, apart, found = (
        np.random.default_rng(0),
        scipy.spatial.distance.cdist(places, places, "sqeuclidean"),
        [],
    )
    for _ in range(20):
        order = random.permutation(len(places))
        while True:
            distances = apart[np.ix_(order, order)]
            costs = weights @ distances  # of each thing in each other's place
            moved = costs - np.diag(costs)[:, None]
            change = (moved + moved.T + 2 * weights * distances).round(9)
            if change.min() >= 0:
                break
            pair = list(np.unravel_index(change.argmin(), change.shape))
            order[pair] = order[pair[::-1]]
        found.append((round(costs.trace(), 9), order.tolist()))
    return places[min(found)[1][: len(ties)]]


def _gather(xy: Floats, members: Sequence[Ints], ties: sparse.csr_array) -> None:
    """Roughly: draw each gene towards its partners, and deal each disc's places out again in that order."""
    for _ in range(15):
        wanted = xy
        for _ in range(4):
            wanted = (wanted + ties @ wanted / ties.sum(axis=1)[:, None]) / 2
        for indices in members:
            spots = xy[indices]
            xy[indices[_reading_order(wanted[indices])]] = spots[_reading_order(spots)]


def _trade_places(xy: Floats, members: Sequence[Ints], ties: sparse.csr_array) -> None:
    """Finely: let a few genes of a disc at a time exchange places so that their ties are shortest."""
    random = np.random.default_rng(0)
    for indices in [*members] * 40:
        few = random.permutation(indices)[: min(len(indices) // 3 + 1, 120)]
        own = ties[few]
        partners = np.unique(own.indices)
        takers, places = scipy.optimize.linear_sum_assignment(
            own[:, partners] @ scipy.spatial.distance.cdist(xy[partners], xy[few])
        )
        xy[few[takers]] = xy[few[places]]


def _reading_order(points: Floats) -> Ints:
    """Strip by strip from the left, and upwards in each: matching two such orders keeps neighbours close."""
    strips = np.argsort(np.argsort(points[:, 0], kind="stable")) // math.ceil(math.sqrt(len(points)))
    return np.lexsort((points[:, 1], strips))


def packed(radii: Floats) -> tuple[Floats, Floats]:
    """Place discs, the largest first, each where it enlarges the picture least."""
    gap = 0.12 * math.sqrt((radii**2).sum())
    order, centres = np.argsort(-radii, kind="stable"), np.zeros((len(radii), 2))
    directions = on_circle(np.linspace(0, -2 * math.pi, 72, endpoint=False))
    for count, disc in enumerate(order[1:], 1):
        others, sizes = centres[order[:count]], radii[order[:count], None]
        reach = sizes + radii[disc] + gap
        spots = (others[:, None] + reach[:, None] * directions).reshape(-1, 2)
        distances = np.linalg.norm(others[:, None] - spots, axis=2)
        high = np.maximum(spots + radii[disc], (others + sizes).max(axis=0))
        low = np.minimum(spots - radii[disc], (others - sizes).min(axis=0))
        cost = ((high - low) / [ASPECT, 1 - 2 * MARGIN]).max(axis=1) + 0.01 * distances.mean(axis=0)
        cost[(distances < reach - 1e-9).any(axis=0)] = np.inf
        centres[disc] = spots[cost.round(6).argmin()]
    return centres, radii


def fitted(centres: Floats, radii: Floats) -> tuple[Floats, Floats]:
    low, high = (centres - radii[:, None]).min(axis=0), (centres + radii[:, None]).max(axis=0)
    scale = 1 / max(((high - low) / [ASPECT - MARGIN, 1 - 2 * MARGIN]).max(), 1e-9)
    return (centres - (low + high) / 2) * scale + [ASPECT / 2, 0.5], radii * scale
