"""Lesson 3: many genes, one worst entry."""

from robcov.dashboard.learn.frame import ask, explain, picture, tails
from robcov.lessons import worst_entry as lesson
from robcov.plots.lessons.worst_entry import worst_entry_figure

NOTICE = """A network is only as good as the worst entry of its covariance, and every new gene is another
chance to be unlucky. The robust pilots follow a line in √(log p / n), so more genes cost them little.
The sample covariance follows it on normal data, and leaves it when the tails are heavy."""

FORMULA = rf"""
The genes are independent $t$ variables with variance one, and each point is the mean of {lesson.N_STUDIES}
studies. Thresholding and ACLIME need a pilot for which, with high probability,

$$\max_{{u,v}} |\tilde\sigma_{{uv}} - \sigma^*_{{uv}}| \le C_0 \sqrt{{\log p / n}}. \qquad (1)$$

The dashed line has the $C_0$ that fits the Huber pilot best. Both robust pilots are proved to meet (1) given
four moments, that is, above 4 degrees of freedom.

**Proposition 1.** If the products have only $1 + \gamma$ moments, then for some distribution an entry of the
sample covariance errs by more than
$\tfrac12 \varepsilon^{{-1/(1+\gamma)}} n^{{-\gamma/(1+\gamma)}}$ with probability $\varepsilon$.
The worst of many entries meets a small $\varepsilon$, and pays a power of it in place of a logarithm.
"""


def show() -> None:
    controls = ask(3, "How does the worst error grow with the number of genes?", 1, 1)
    df = tails(controls.places[0], lesson.DEGREES_OF_FREEDOM, lesson.DEFAULT_DF)
    n = controls.places[1].select_slider(
        "Samples, n", lesson.SAMPLE_SIZES, lesson.DEFAULT_N, key="n", bind="query-params"
    )
    picture(
        worst_entry_figure(lesson.worst_entries(df, n, seed=controls.seed)),
        "The worst entry's error as genes are added",
    )
    explain(NOTICE, FORMULA)
