"""From all genes' values to modules. docs/modules.md explains the steps."""

import numpy as np
from scipy import sparse
from scipy.special import pdtrc

from robcov.estimators.arrays import Floats, Ints, Mask
from robcov.estimators.inference import Residuals, p_values
from robcov.estimators.scaling import unit_rows
from robcov.networks.modules.communities import by_size, communities, indicators, nearest_neighbours

MIN_GENES = 15
NEIGHBOURS = 15
RESOLUTION = 2.0
CHANCE_LINKS = 0.1  # that a gene of noise may expect: so few that they cannot chain into a module
ALIKE = 0.8  # the correlation of two modules' underlying signals at which they are one
CORE = 0.65  # of its hubs' correlation with a module, which a member must reach
N_HUBS = 10
ROUNDS = 2
N_SHUFFLES = 8


def find_modules(profiles: Residuals) -> Ints:
    """Each gene's module, from 1 for the largest; 0 is none."""
    n_genes = len(profiles.unit)
    if n_genes < MIN_GENES:
        return np.zeros(n_genes, np.intp)
    labels = by_size(communities(neighbour_graph(profiles), RESOLUTION), MIN_GENES // 3)
    labels = by_size(_merged(profiles.unit, labels), MIN_GENES)
    for _ in range(ROUNDS):
        labels = by_size(_cores(profiles, labels), MIN_GENES)
    return by_size(labels * np.r_[False, _beat_shuffling(profiles.unit, labels)][labels])


def neighbour_graph(profiles: Residuals) -> sparse.csr_array:
    """Links to each gene's nearest neighbours that chance does not explain, stronger if they share more."""
    unit, n_genes = profiles.unit, len(profiles.unit)
    neighbours, correlations = nearest_neighbours(unit, min(NEIGHBOURS, n_genes - 1))
    df = np.column_stack([profiles.degrees_of_freedom(unit, unit[column]) for column in neighbours.T])
    is_real = (correlations > 0) & (p_values(correlations, df) / 2 < CHANCE_LINKS / max(n_genes, 1000))
    ends = np.nonzero(is_real)[0], neighbours[is_real]
    links = sparse.csr_array((correlations[is_real], ends), shape=(n_genes, n_genes))
    around = links.sign() + sparse.eye_array(n_genes)
    shared = around[ends[0]].multiply(around[ends[1]]).sum(axis=1)
    weighted = sparse.csr_array((correlations[is_real] * shared, ends), shape=links.shape)
    return sparse.csr_array(weighted + weighted.T)


def centres(unit: Floats, labels: Ints) -> Floats:
    """Each module's mean profile, as a unit row."""
    return unit_rows(indicators(labels) @ unit)


def _merged(unit: Floats, labels: Ints) -> Ints:
    """Join communities whose genes correlate almost as much between as within them."""
    members = indicators(labels)
    sums, sizes = members @ unit, members.sum(axis=1)
    products, homes = sums @ sums.T, np.arange(len(sizes) + 1)
    while len(sizes) > 1:
        signal = np.sqrt(np.maximum((np.diag(products) - sizes) * sizes / (sizes - 1), 1e-12))
        likeness = np.triu(products / np.outer(signal, signal), 1)
        kept, gone = np.unravel_index(likeness.argmax(), likeness.shape)
        if likeness[kept, gone] < ALIKE:
            break
        products[kept] += products[gone]
        products[:, kept] += products[:, gone]
        products[gone] = products[:, gone] = 0
        sizes[kept] += sizes[gone]
        homes[homes == gone + 1] = kept + 1
    return homes[labels]


def _cores(profiles: Residuals, labels: Ints) -> Ints:
    """Give every gene to the module that it follows best, if it does so nearly as well as the hubs."""
    if not labels.any():
        return labels
    unit, middles = profiles.unit, centres(profiles.unit, labels)
    fits = unit @ middles.T
    hubs = np.array([np.sort(fits[labels == at + 1, at])[-N_HUBS:].mean() for at in range(len(middles))])
    best, fit = fits.argmax(axis=1), fits.max(axis=1)
    chance = p_values(fit, profiles.degrees_of_freedom(unit, middles[best])) / 2
    return np.where((fit >= CORE * hubs[best]) & (chance < 0.05 / max(len(middles), 50)), best + 1, 0)


def _beat_shuffling(unit: Floats, labels: Ints) -> Mask:
    """Whether each module's better half has far more genes than shuffled genes would give it.

    Genes that are on in a few samples can match exactly by chance, which no test of a correlation allows for.
    """
    rng, middles = np.random.default_rng(0), centres(unit, labels)
    fits = [unit[labels == module] @ middle for module, middle in enumerate(middles, 1)]
    bars = 0.9 * np.array([np.median(each) for each in fits])
    shuffled, hits = rng.permuted(unit.astype(np.float32), axis=1), np.ones(len(bars))
    for _ in range(N_SHUFFLES):
        hits += (shuffled @ rng.permuted(middles, axis=1).astype(np.float32).T >= bars).sum(axis=0)
    found = np.array([np.count_nonzero(each >= bar) for each, bar in zip(fits, bars, strict=True)])
    return pdtrc(found - 1, hits / N_SHUFFLES) < 0.001 / len(unit)
