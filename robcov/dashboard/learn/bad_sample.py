"""Lesson 1: one bad sample."""

from robcov.dashboard.learn.frame import ask, explain, picture
from robcov.lessons.bad_sample import CORRELATION, HUBER_K, N_SAMPLES, OUTLIER, REACH, bad_sample
from robcov.plots.lessons.bad_sample import bad_sample_figure

NOTICE = f"""The true correlation is {CORRELATION}, and only one of these {N_SAMPLES} samples is bad.
The further it goes across the cloud, the harder it pulls on the sample estimate, without limit.
Huber caps that pull, ranks do not care how far out it lies, and trimming leaves it out."""

FORMULA = rf"""
**Sample.** $\hat\sigma_{{uv}}$ is the mean of the centred products $Z_i = X_{{iu}} X_{{iv}}$.

**Huber (10).** $\tilde\sigma_{{uv}}$ solves $\sum_i \psi_H(Z_i - \sigma) = 0$, where $\psi_H$ clips at
$\pm H$ and $H = K \sqrt{{n / \log p}}$. Here $K = {HUBER_K}$.

**Rank.** The correlation is $\sin(\pi \tau / 2)$, from Kendall's $\tau$, and each spread comes from the MAD.

**Trimmed.** $\hat E_k = \arg\min_A \sup_{{\|v\| = 1}} |v^\top A v - \hat e_k(v)|$, where $\hat e_k(v)$ is the
mean of the $n - k$ smallest $\langle X_i, v \rangle^2$. Dropping the largest squares makes its ellipse small.
"""


def show() -> None:
    controls = ask(1, "What can one bad sample do to a correlation?", 1, 1)
    gene_a, gene_b = (
        place.slider(
            f"The bad sample's gene {gene}", -REACH, REACH, start, 0.5, "%.1f", gene, bind="query-params"
        )
        for place, gene, start in zip(controls.places, "AB", OUTLIER, strict=True)
    )
    picture(
        bad_sample_figure(bad_sample(gene_a, gene_b, seed=controls.seed)),
        "Ellipses and correlations of four estimates",
    )
    explain(NOTICE, FORMULA)
