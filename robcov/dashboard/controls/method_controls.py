"""The sidebar's methods and tuning."""

from collections.abc import Sequence
from functools import partial
from typing import Any

import streamlit as st

from robcov.dashboard.runtime import session
from robcov.estimators.catalogue import declaration, title
from robcov.settings import METHODS, Pilot, Tuning

# Stops lie closer where a small change matters more.
EDGES = (*range(5, 200, 5), *range(200, 500, 20), *range(500, 1000, 50), *range(1000, 5001, 250))
MORE_EDGES = tuple(range(6000, 20_001, 1000))
LAMBDAS = tuple(each / 100 for each in (*range(10, 300, 2), *range(300, 600, 10), *range(600, 1201, 50)))
DELTAS = tuple(each / 10 for each in (*range(1, 40), *range(40, 101, 10)))
KS = (*(each / 10 for each in range(1, 20)), 2.0, 2.5, 3.0, 4.0, 5.0, 7.0, 10.0, 15.0, 20.0, 30.0)

_STOPS = {
    "k": KS,
    "epsilon": [each / 10 for each in range(1, 21)],
    "contamination": [each / 100 for each in range(21)],
}
_COUNT, _PENALTY, _AUTOMATIC = "Count", "λ", "Automatic"
_PAPER, _STABLE = "Sample · Huber", "Huber · Stable"
_PAIRS = {_PAPER: ("sample", "huber"), _STABLE: ("huber", "stable")}


def show() -> None:
    settings = session.settings()
    pair = next((name for name, methods in _PAIRS.items() if methods == settings.methods), None)
    st.segmented_control(
        "Compare",
        list(_PAIRS),
        selection_mode="single",
        width="stretch",
        help="The paper sets the ordinary sample covariance beside Huber's, which limits the pull of extreme "
        "values. Stable is our recommendation: its connections are the likeliest to be found again.",
        **session.control("compared", pair, _change_pair),
    )
    _sparsity(settings.tuning)
    if "k" in _taken(settings.methods):
        _option("k")
    else:
        st.empty()
    more = st.expander("Methods and options", key="more options", on_change="rerun")
    if more.open:
        with more:
            _methods(settings.methods)
            _options(settings.methods)


def _change_pair(name: str | None) -> None:
    if name:
        session.update(methods=_PAIRS[name])


def _slider(label: str, path: str, stops: Sequence[float], **options: Any) -> None:
    """A slider over `stops`, and over the current value if an address or a button set it between two."""
    keywords = session.bound(path) | options
    values = sorted({*stops, st.session_state[path]})
    st.select_slider(label, values, format_func=lambda value: f"{value:,.6g}", **keywords)


def _sparsity(tuning: Tuning) -> None:
    mode = _PENALTY if tuning.lam else _COUNT if tuning.edges else _AUTOMATIC
    st.segmented_control(
        "Choose connections by",
        (_COUNT, _PENALTY, _AUTOMATIC),
        required=True,
        width="stretch",
        help="Give both networks the same number of connections, or the same penalty λ, or let each method "
        "choose what best predicts samples that it has not seen.",
        **session.control("sparsity", mode, _change_sparsity),
    )
    if mode == _COUNT:
        networks = session.shown_networks()
        n_genes = len(networks[0].genes) if networks else session.settings().genes.most_variable or 0
        most = max(500, 4 * n_genes)
        stops = [count for count in (*EDGES, *MORE_EDGES) if count <= most]
        _slider(
            "Connections", "tuning.edges", stops, help="How many of its strongest links each method keeps."
        )
    elif mode == _PENALTY:
        _slider("Penalty λ", "tuning.lam", LAMBDAS)
    else:
        st.caption("Each method chooses its own number of connections from the data.")


def _change_sparsity(mode: str) -> None:
    """Start the new slider where the first network is now."""
    networks = session.shown_networks()
    if mode == _PENALTY:
        lam = next((network.lam for network in networks if network.lam), 1.0)
        session.update(tuning={"lam": min(LAMBDAS, key=lambda stop: abs(stop - lam))})
    elif mode == _COUNT:
        count = len(networks[0]) if networks else 0
        edges = min(EDGES, key=lambda stop: abs(stop - count)) if count else Tuning().edges
        session.update(tuning={"lam": None, "edges": edges})
    else:
        session.update(tuning={"lam": None, "edges": 0})


def _methods(methods: tuple[str, ...]) -> None:
    def choose(panel: int, method: str) -> None:
        current = session.settings().methods
        chosen: list[str] = list(current)
        if method in current and panel < len(current):  # taking the other panel's method swaps the two
            chosen[current.index(method)] = current[panel]
        chosen[panel : panel + 1] = [method]
        session.update(methods=chosen)

    for panel, label in enumerate(("Left panel", "Right panel")):
        method = methods[panel] if panel < len(methods) else None
        st.selectbox(
            label,
            METHODS,
            format_func=title,
            help="How the genes' correlations are estimated before the direct connections are picked.",
            **session.control(label, method, partial(choose, panel)),
        )


def _options(methods: tuple[str, ...]) -> None:
    if any(declaration(method).has_penalty for method in methods):
        _slider("First-stage δ", "tuning.delta", DELTAS, disabled=_is_automatic(session.settings().tuning))
    for name in Pilot.model_fields:
        if name in _taken(methods) - {"k"}:
            _option(name)


def _taken(methods: tuple[str, ...]) -> set[str]:
    return {name for method in methods for name in declaration(method).options}


def _option(name: str) -> None:
    label = Pilot.model_fields[name].title or name
    if name in _STOPS:
        _slider(label, f"pilot.{name}", _STOPS[name])
    else:
        st.number_input(label, **session.bound(f"pilot.{name}"))


def _is_automatic(tuning: Tuning) -> bool:
    return not (tuning.lam or tuning.edges)
