"""The sidebar's methods and tuning."""

from collections.abc import Sequence
from typing import Any

import streamlit as st

from robcov.dashboard.runtime import session
from robcov.estimators.catalogue import declaration, title
from robcov.networks.sweep import EDGES, Slider, slider_of
from robcov.settings import METHODS, Pilot, Settings, Tuning

# Stops lie closer where a small change matters more.
DELTAS = tuple(each / 10 for each in (*range(1, 40), *range(40, 101, 10)))
KS = (*(each / 10 for each in range(1, 20)), 2.0, 2.5, 3.0, 4.0, 5.0, 7.0, 10.0, 15.0, 20.0, 30.0)

_STOPS = {
    "k": KS,
    "epsilon": [each / 10 for each in range(1, 21)],
    "contamination": [each / 100 for each in range(21)],
}
_COUNT, _PENALTY, _AUTOMATIC = "Count", "λ", "Automatic"
_USUAL = ("sample", "huber", "stable")


def show() -> None:
    settings = session.settings()
    st.segmented_control(
        "Compare",
        _USUAL,
        selection_mode="multi",
        format_func=str.capitalize,
        width="stretch",
        help="The paper sets the ordinary sample covariance beside Huber's, which limits the pull of extreme "
        "values. Stable is our recommendation: its connections are the likeliest to be found again.",
        **session.control("compared", [each for each in _USUAL if each in settings.methods], _change_usual),
    )
    st.toggle(
        "Correct for artefacts",
        help="Remove hidden factors, leave out genes that are not expressed, and let no bad array choose "
        "anything. Turn it off to work as the paper does.",
        **session.control(
            "sidebar correct",
            settings.preparation.correct,
            lambda on: session.update(preparation={"correct": on}),
        ),
    )
    _sparsity(settings.tuning)
    if "k" in _taken(settings.methods):
        _option("k")
    else:
        st.empty()
    more = st.expander("Methods and options", key="more options", on_change="rerun")
    if more.open:
        with more:
            st.multiselect(
                "Methods",
                METHODS,
                format_func=title,
                help="How the genes' correlations are estimated before the direct connections are picked.",
                **session.control("methods", list(settings.methods), _change_methods),
            )
            _options(settings)


def _change_methods(methods: Sequence[str]) -> None:
    if methods:  # the last one stays
        session.update(methods=methods)


def _change_usual(chosen: Sequence[str]) -> None:
    others = [method for method in session.settings().methods if method not in _USUAL]
    _change_methods([*(method for method in _USUAL if method in chosen), *others])


def _slider(label: str, path: str, stops: Sequence[float], **options: Any) -> None:
    """A slider over `stops`, and over the current value if an address or a button set it between two."""
    keywords: dict[str, Any] = {"format_func": lambda value: f"{value:,.6g}"} | session.bound(path) | options
    values = sorted({*stops, st.session_state[path]})
    st.select_slider(label, values, **keywords)


def _sparsity(tuning: Tuning) -> None:
    mode = _PENALTY if tuning.lam else _COUNT if tuning.edges else _AUTOMATIC
    st.segmented_control(
        "Choose connections by",
        (_COUNT, _PENALTY, _AUTOMATIC),
        required=True,
        width="stretch",
        help="Give each network the same number of connections, or the same penalty λ, or as many "
        "connections as the data support.",
        **session.control("sparsity", mode, _change_sparsity),
    )
    if mode == _AUTOMATIC:
        st.caption("As many as the data support.")
    else:
        st.empty()
    _tuning_slider(_current_slider(tuning))


def _current_slider(tuning: Tuning) -> Slider:
    networks = session.shown_networks()
    return slider_of(
        tuning, len(networks[0].genes) if networks else session.settings().genes.most_variable or 0
    )


def _tuning_slider(slider: Slider) -> None:
    _slider(slider.name, f"tuning.{slider.field}", slider.stops, format_func=slider.label)


def _change_sparsity(mode: str) -> None:
    """Start the new slider where the last pilot's network is, which the Tuning page shows too."""
    networks = session.shown_networks()
    leading = [network for network in networks if network.lam][-1:] or networks[-1:]
    if mode == _PENALTY:
        was_automatic = not session.settings().tuning.edges and any(network.lam for network in leading)
        lam = next((network.lam for network in leading if network.lam), 1.0)
        session.update(tuning={"lam": min(max(float(f"{lam:.6g}"), 0.05), 100)})
        if was_automatic:
            session.notices().append(
                "This is the λ that Automatic used. It kept only the supported connections; "
                "the others are now drawn too, as pale lines."
            )
    elif mode == _COUNT:
        edges = min(sum(map(len, leading)), EDGES[-1])
        session.update(tuning={"lam": None, "edges": edges or Tuning().edges})
    else:
        session.update(tuning={"lam": None, "edges": 0})


def _options(settings: Settings) -> None:
    methods, tuning = settings.methods, settings.tuning
    if tuning.lam or tuning.edges:  # here it only decides which lines are drawn as supported
        _tuning_slider(_current_slider(Tuning(edges=0)))
    if any(declaration(method).has_penalty for method in methods):
        _slider("First-stage δ", "tuning.delta", DELTAS)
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
