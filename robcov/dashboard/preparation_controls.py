"""Choosing samples, adjusting for their characteristics, and overriding each step of the preparation."""

from collections.abc import Callable
from typing import Any

import streamlit as st

from robcov.dashboard.inputs import Inputs, attempt, control, plain
from robcov.settings import Preparation
from robcov.studies import sample_groups
from robcov.studies.wording import brief

_CHOICES = {
    "scale": (
        "Stored values",
        {"auto": "Recognise them", "log": "Logged", "linear": "Not logged", "counts": "Counts"},
    ),
    "probes": (
        "Several probes of a gene",
        {
            "highest-mean": "Highest mean",
            "highest-variance": "Most variable",
            "mean": "Mean",
            "median": "Median",
        },
    ),
    "background": ("Genes at background level", {"keep": "Keep", "drop": "Leave out"}),
    "duplicates": ("Duplicate samples", {"drop": "Leave out", "keep": "Keep"}),
}


def _setting(
    inputs: Inputs, name: str, widget: Callable[..., Any], label: str, shown: Any, **options: Any
) -> None:
    explanation = Preparation.model_fields[name].description
    control(
        name,
        shown,
        lambda key: widget(label, key=key, **{"help": explanation} | options),
        lambda value: inputs.adopt(inputs.settings.replace(preparation={name: value})),
    )


def _several(
    inputs: Inputs, name: str, label: str, choices: dict[Any, str], nothing: str, **options: Any
) -> None:
    current = tuple(dict.fromkeys(getattr(inputs.settings.preparation, name)))
    choices = {each: str(each) for each in current} | choices
    options |= {"options": list(choices), "default": current, "format_func": choices.__getitem__}
    _setting(inputs, name, st.multiselect, label, current, placeholder=nothing, **options)


def _one(
    inputs: Inputs, name: str, label: str, choices: dict[Any, str], current: Any, **options: Any
) -> None:
    options |= {
        "options": list(choices),
        "index": list(choices).index(current),
        "format_func": choices.__getitem__,
    }
    _setting(inputs, name, st.selectbox, label, current, **options)


def group_control(inputs: Inputs) -> None:
    groups = sample_groups(inputs.prepared.study.samples)
    choices = {(name, value): f"{name}: {value} ({size:,})" for (name, value), size in groups.items()}
    explanation = "Analyse only these groups. Groups of one characteristic add up."
    _several(inputs, "keep", "Groups of samples", choices, "All samples", help=explanation)


def sample_controls(inputs: Inputs) -> None:
    samples, subjects = inputs.prepared.study.samples, inputs.prepared.subjects
    columns = {name: name for name in samples}
    groups, excluded, adjusted, subject = st.columns(4)
    with groups:
        group_control(inputs)
    with excluded:
        _several(inputs, "exclude", "Exclude samples", {name: name for name in samples.index}, "None")
    with adjusted:
        _several(inputs, "adjust", "Adjust for", columns, "Nothing")
    with subject:
        current = "" if subjects is None else subjects.name
        explanation = "Samples of one subject are not independent, so every test keeps them together."
        _one(inputs, "subject", "Subject column", {"": "None", **columns}, current, help=explanation)


def value_controls(inputs: Inputs) -> None:
    preparation = inputs.settings.preparation
    for column, (name, (label, choices)) in zip(st.columns(4), _CHOICES.items(), strict=True):
        with column:
            _one(inputs, name, label, choices, getattr(preparation, name))
    missing, reads, quantile = st.columns([1, 1, 2], vertical_alignment="bottom")
    with missing:
        share = float(preparation.max_missing)
        limits = {"min_value": 0.0, "max_value": 0.5, "step": 0.05}
        _setting(
            inputs, "max_missing", st.number_input, "Share of gaps allowed", share, value=share, **limits
        )
    with reads:
        count = float(preparation.min_count)
        limits = {
            "min_value": 0.0,
            "max_value": 10_000.0,
            "step": 5.0,
            "disabled": inputs.prepared.scale != "counts",
        }
        _setting(
            inputs, "min_count", st.number_input, "Reads needed", count, value=count, format="%g", **limits
        )
    with quantile:
        _setting(
            inputs,
            "quantile",
            st.toggle,
            "Quantile normalisation",
            preparation.quantile,
            value=preparation.quantile,
        )


def confounder_notice(inputs: Inputs) -> None:
    """One line for the first screen: what pooled groups do to these genes, and a click that mends it."""
    adjust, confounders = inputs.settings.preparation.adjust, inputs.table.confounders
    if not (adjust or confounders):
        return
    row, change = st.container(horizontal=True, vertical_alignment="center", gap="small"), None
    if confounders:
        name, share = next(iter(confounders.items()))
        label = plain(brief(name))
        row.markdown(
            f"**{label}** explains {share:.0%} of these genes' variance, which can make edges of its own.",
            width="content",
        )
        if row.button(f"Adjust for {label}", type="secondary"):
            change = (*adjust, name)
    if adjust:
        row.markdown(f"Adjusted for {plain(brief(', '.join(adjust)))}.", width="content")
        if row.button("Undo", type="tertiary"):
            change = adjust[:-1]
    if change is not None:
        with attempt():
            inputs.adopt(inputs.settings.replace(preparation={"adjust": change}))
            st.rerun()
