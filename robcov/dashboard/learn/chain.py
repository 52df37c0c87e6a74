"""Lesson 4: correlation is not connection."""

from robcov.dashboard.learn.frame import ask, explain, picture
from robcov.estimators.rules import LASSO_POWER, SCAD_A
from robcov.lessons.chain import ACLIME_LAM, DEFAULT_LAM, MAX_LAM, N_SAMPLES, chain
from robcov.plots.lessons.chain import RULE_NAMES, chain_figure

NOTICE = """Each gene drives only the next, yet distant genes correlate too. No rule or threshold mends
that: the weak true link from D to E goes before the last indirect ones. The precision matrix holds all other
genes fixed, and finds the chain."""

FORMULA = rf"""
Both pictures start from the Huber pilot on {N_SAMPLES} normal samples.

**Thresholding (3)** replaces each entry $z$ by $\tau(z)$, which is zero up to
$t = \lambda \sqrt{{\tilde\sigma_{{uu}} \tilde\sigma_{{vv}} \log p / n}}$. Above $t$:

- **Hard** keeps $z$.
- **Soft** gives $z - t$.
- **Adaptive lasso** gives $z (1 - (t / z)^{LASSO_POWER})$.
- **SCAD** is soft up to $2t$, hard from ${SCAD_A} t$, and linear between.

**The precision matrix** is $\Omega = \Sigma^{{-1}}$. The partial correlation of two genes is
$-\omega_{{uv}} / \sqrt{{\omega_{{uu}} \omega_{{vv}}}}$; in normal data it is zero exactly when they are
independent given the rest. The lower arcs are ACLIME's edges at its own fixed $\lambda = {ACLIME_LAM:g}$.
"""


def show() -> None:
    controls = ask(4, "If two genes move together, are they connected?", 2, 3)
    lam = controls.places[0].slider(
        "Threshold, λ", 0.0, MAX_LAM, DEFAULT_LAM, 0.25, key="cut", bind="query-params"
    )
    rule = controls.places[1].segmented_control(
        "Rule",
        RULE_NAMES,
        default="hard",
        required=True,
        format_func=RULE_NAMES.__getitem__,
        key="shrink",
        bind="query-params",
    )
    picture(
        chain_figure(chain(lam, rule, seed=controls.seed)),
        "The links that the covariance and the precision matrix find",
    )
    explain(NOTICE, FORMULA)
