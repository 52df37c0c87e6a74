"""What the edges' tests cost: at a move of the slider, and once for a large table."""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from streamlit.testing.v1 import AppTest

import robcov
from benchmarks.timing import Comparison, best_time
from robcov.estimators.inference import edge_evidence, supported_pairs
from robcov.estimators.method import Sparsity
from robcov.estimators.stable.ranking import rank_pairs


def run() -> Iterator[Comparison]:
    analysis = robcov.analyze("flu_blood", preparation={"correct": False})
    data, fits = analysis.observations, [analysis.fit(method) for method in analysis.settings.methods]
    moves = [[fit.select(Sparsity(count)) for fit in fits] for count in range(100, 210, 10)]
    times = [  # each once, since a second time would only look its new edges up
        sum(best_time(lambda at=at: edge_evidence(data, at.rows, at.columns), budget=0)[0] for at in move)
        for move in moves
    ]
    page = AppTest.from_file(Path(__file__).parents[1] / "app.py", default_timeout=60)
    page.query_params["preparation.correct"] = "false"
    assert not page.run().exception
    work = f"q-values of three networks after a move of the slider, {len(analysis.genes)} genes"
    yield Comparison(work, "a run of the page's script", sum(times[1:]) / 10, best_time(page.run)[0], 10)

    data = robcov.analyze("bladder", genes={"pathways": (), "most_variable": 5000}).observations
    ours, peer = best_time(lambda: supported_pairs(replace(data)))[0], best_time(lambda: rank_pairs(data))[0]
    yield Comparison("testing all pairs, 57 × 5,000", "stable's ranking", ours, peer)
