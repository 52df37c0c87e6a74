"""Lesson 2: means under heavy tails."""

from robcov.dashboard.learn.frame import ask, explain, picture, tails
from robcov.lessons import heavy_tails as lesson
from robcov.plots.lessons.heavy_tails import heavy_tails_figure

NOTICE = """Under heavy tails the sample mean is usually fine, but its rare errors break a bound that the
robust means keep. Wild values shift every mean, and the sample mean most. A small H buys safety with bias,
and a large H is the sample mean again."""

FORMULA = rf"""
Each of {lesson.N_EXPERIMENTS:,} experiments draws $n = {lesson.N_SAMPLES}$ skewed $t$ values with
$\sigma = 1$, of which $m$ are replaced by the wild value {lesson.WILD_VALUE:g}.

**The sub-Gaussian bound.** With probability $1 - \delta$, the mean of normal data errs by at most
$\sigma \sqrt{{2 \log(2 / \delta) / n}}$. With only a variance, Chebyshev's $\sigma / \sqrt{{\delta n}}$ is
all that the sample mean can promise. Neither allows for wild values.

The robust means are tuned for $\delta = {lesson.DELTA}$ and told $\sigma$ and $m$.

- **Median of means:** the median of the means of $2m + \lceil \log(1 / \delta) \rceil$ blocks.
- **Catoni:** the root of $\sum_i \psi(a (X_i - \mu))$, with $\psi(x) = \pm\log(1 + |x| + x^2 / 2)$.
- **Huber (10):** the root of $\sum_i \psi_H(X_i - \mu)$, clipped at
  $H = \sigma \sqrt{{n / \log(2 / \delta)}}$.
- **Trimmed:** the mean without the $m + \lceil \log(1 / \delta) \rceil$ values at either end.

The proofs, and robcov's defaults, have $8 \log(1 / \delta)$, which needs a larger sample than this.
"""


def show() -> None:
    controls = ask(2, "How wrong can an average be?", 1, 1)
    df = tails(controls.places[0], lesson.DEGREES_OF_FREEDOM, lesson.DEFAULT_DF)
    n_wild = controls.places[1].slider(
        f"Contamination: wild values among {lesson.N_SAMPLES}",
        0,
        lesson.MAX_WILD,
        key="wild",
        bind="query-params",
    )
    picture(
        heavy_tails_figure(lesson.mean_errors(df, n_wild, seed=controls.seed)),
        "Error quantiles of five means, and the Huber mean's bias",
    )
    explain(NOTICE, FORMULA)
