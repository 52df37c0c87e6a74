"""What the tests found, and how, in words."""

import math

from robcov.estimators.inference.edges import least_detectable, supported_pairs
from robcov.estimators.network import Network
from robcov.estimators.observations import Observations
from robcov.messages import counted

NOTHING_AT_LAM = "no connection remains at this λ. Try a smaller one, or a number of connections."
AUTOMATIC = "Each network holds only those of its method's connections that the data support."


def support_sentence(network: Network, fdr: float) -> str:
    """How many of the network's connections are supported."""
    n_supported, at = int(network.supported(fdr).sum()), f"at a false discovery rate of {100 * fdr:.3g}%"
    if not len(network):
        return "There are no connections."
    if len(network) == 1:
        return f"The one connection is {'' if n_supported else 'not '}supported {at}."
    share = {0: "none of the", len(network): "all"}.get(n_supported, f"{n_supported:,} of the")
    return f"The data support {share} {counted(len(network), 'connection')} {at}."


def why_nothing(data: Observations, fdr: float) -> str:
    """The note of an automatic network without edges."""
    if n_supported := len(supported_pairs(data, fdr)[0]):
        return (
            f"it misses the {counted(n_supported, 'connection')} that the data support. Try another method."
        )
    least, n_pairs = least_detectable(data, fdr), math.comb(data.values.shape[1], 2)
    reason = (
        f"Among {counted(n_pairs, 'pair')}, these samples can show only a partial correlation beyond about "
        f"±{least:.2f}"
        if least < 0.995
        else "There are too few independent samples to show one"
    )
    return (
        f"no connection is supported at a false discovery rate of {100 * fdr:.3g}%. {reason}. Try fewer "
        "genes, more samples or a higher rate, or ask for a number of connections to see the likeliest."
    )


def methods_sentence(data: Observations, fdr: float) -> str:
    """For the methods paragraph, with `citations`."""
    weighting = (
        " The p-values were weighted in favour of positive connections, and of genes that the hidden factors "
        "move alike (Genovese et al., 2006)."
    )
    return (
        "Each connection was tested for a direct dependence by its partial correlation given the covariates "
        "and the genes that a lasso regression chose for either of its ends (double selection; Belloni et "
        "al., 2014), after outlying samples and values had been discounted, with Student's t on degrees of "
        "freedom that allow for adjustment and repeated subjects. Connections are called supported at a "
        f"false discovery rate of {100 * fdr:.3g}% over all pairs of genes (Benjamini and Hochberg, 1995), "
        "and their 95% intervals are widened for selection (Benjamini and Yekutieli, 2005)."
    ) + weighting * (data.loadings is not None)


def citations(data: Observations) -> list[str]:
    return [*_CITATIONS, *[_WEIGHTING] * (data.loadings is not None)]


_WEIGHTING = (
    "Genovese CR, Roeder K, Wasserman L (2006). False discovery control with p-value weighting. "
    "Biometrika 93, 509–524."
)
_CITATIONS = (
    "Belloni A, Chernozhukov V, Hansen C (2014). Inference on treatment effects after selection among "
    "high-dimensional controls. Review of Economic Studies 81, 608–650.",
    "Benjamini Y, Hochberg Y (1995). Controlling the false discovery rate: a practical and powerful approach "
    "to multiple testing. Journal of the Royal Statistical Society B 57, 289–300.",
    "Benjamini Y, Yekutieli D (2005). False discovery rate-adjusted multiple confidence intervals for "
    "selected parameters. Journal of the American Statistical Association 100, 71–81.",
)
