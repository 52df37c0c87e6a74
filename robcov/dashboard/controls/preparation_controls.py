"""Choosing samples, adjusting for their characteristics, and overriding each step of the preparation."""

from typing import Any

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from robcov.dashboard.components.text import plain
from robcov.dashboard.runtime import session
from robcov.messages import brief, counted, listed
from robcov.networks.analysis import Analysis
from robcov.studies.preparation.samples import sample_groups

_BAD = "bad sample"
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
    "background": (
        "Genes not expressed",
        {"auto": "Follow the correction", "keep": "Keep", "drop": "Leave out"},
    ),
    "duplicates": ("Duplicate samples", {"drop": "Leave out", "keep": "Keep"}),
}


def _change(**changes: Any) -> None:
    session.update(preparation=changes)


def _several(
    name: str, label: str, choices: dict[Any, str], nothing: str, explanation: str, key: str = ""
) -> None:
    current = list(dict.fromkeys(getattr(session.settings().preparation, name)))
    choices = choices | {each: str(each) for each in current if each not in choices}
    chosen = session.control(f"{key}{name}", current, lambda new: _change(**{name: new}))
    st.multiselect(
        label, list(choices), format_func=choices.__getitem__, placeholder=nothing, help=explanation, **chosen
    )


def groups(analysis: Analysis, *, hide_if_none: bool = False) -> None:
    sizes = analysis.cache.call(sample_groups, analysis.prepared.study)
    choices = {(name, value): f"{name}: {value} ({size:,})" for (name, value), size in sizes.items()}
    if choices or not hide_if_none:
        explanation = "Analyse only these groups. Groups of one characteristic add up."
        _several("keep", "Groups of samples", choices, "All samples", explanation, "sidebar " * hide_if_none)


def samples(analysis: Analysis) -> None:
    table, subjects = analysis.study.samples, analysis.table.subjects
    columns = {name: name for name in analysis.table.samples}
    kept, excluded, adjusted, subject = st.columns(4)
    with kept:
        groups(analysis)
    with excluded:
        names = {name: name for name in table.index}
        _several(
            "exclude", "Exclude samples", names, "None", "Point at the figures to learn a sample's name."
        )
    with adjusted:
        _several(
            "adjust",
            "Adjust for",
            columns,
            "Nothing",
            "Remove the effect of batch or sex, say, from every gene.",
        )
    subject.selectbox(
        "Subject column",
        ["", *analysis.table.samples],
        format_func=lambda name: name or "None",
        help="Samples of one subject are not independent, so every test keeps them together.",
        **session.control(
            "subject", "" if subjects is None else subjects.name, lambda new: _change(subject=new)
        ),
    )


def values(analysis: Analysis) -> None:
    for column, (name, (label, choices)) in zip(st.columns(4), _CHOICES.items(), strict=True):
        column.selectbox(
            label, list(choices), format_func=choices.__getitem__, **session.bound(f"preparation.{name}")
        )
    gaps, reads, quantile = st.columns([1, 1, 2], vertical_alignment="bottom")
    gaps.number_input(
        "Share of gaps allowed", 0.0, 0.5, step=0.05, **session.bound("preparation.max_missing", float)
    )
    reads.number_input(
        "Reads needed",
        0.0,
        10_000.0,
        value=None,
        step=5.0,
        format="%g",
        disabled=analysis.prepared.scale != "counts",
        placeholder="Automatic",
        **session.bound("preparation.min_count", lambda reads: reads and float(reads)),
    )
    quantile.toggle("Quantile normalisation", **session.bound("preparation.quantile"))


def confounders(analysis: Analysis) -> None:
    """One row above the networks: what was removed, and what a click would mend."""
    row = st.container(horizontal=True, vertical_alignment="center", gap="small")
    if analysis.settings.preparation.correct:
        _removed(row, analysis)
    _pooled_groups(row, analysis, explain=not analysis.observations.factors)


def findings(analysis: Analysis) -> None:
    """The same at length, with the bad samples by name."""
    if bad := analysis.prepared.bad_samples:
        row = st.container(horizontal=True, vertical_alignment="center", gap="small")
        row.markdown(f"**{counted(len(bad), 'bad sample')}:** {plain(listed(bad, 20))}.", width="content")
        _exclude_button(row, analysis)
    _pooled_groups(st.container(horizontal=True, vertical_alignment="center", gap="small"), analysis)


def _removed(row: DeltaGenerator, analysis: Analysis) -> None:
    factors, bad = analysis.observations.factors, analysis.prepared.bad_samples
    removed = [counted(len(factors), "hidden factor") if factors else "no hidden factors"]
    if silent := analysis.table.silent:
        removed.append(counted(len(silent), "silent gene"))
    sentence = f"Removed {' and '.join(removed)}{f'; found {counted(len(bad), _BAD)}' if bad else ''}."
    details = [*analysis.observations.notes]
    details += [f"Not expressed: {listed(silent, 60)}."] * bool(silent) + [f"Bad: {listed(bad, 20)}."] * bool(
        bad
    )
    row.markdown(sentence, width="content", help="\n\n".join(map(plain, details)))
    if bad:
        _exclude_button(row, analysis)


def _exclude_button(row: DeltaGenerator, analysis: Analysis) -> None:
    bad = analysis.prepared.bad_samples
    exclude = (*analysis.settings.preparation.exclude, *bad)
    label = "Exclude it" if len(bad) == 1 else "Exclude them"
    row.button(label, on_click=_change, kwargs={"exclude": exclude}, help=plain(listed(bad, 20)))


def _pooled_groups(row: DeltaGenerator, analysis: Analysis, *, explain: bool = True) -> None:
    adjust, subjects = analysis.settings.preparation.adjust, analysis.table.subjects
    if subjects is not None and not subjects.is_unique:
        row.markdown(
            f"{len(subjects):,} samples come from {counted(subjects.nunique(), 'subject')}.", width="content"
        )
    if adjust:
        row.markdown(f"Adjusted for {plain(brief(', '.join(adjust)))}.", width="content")
        row.button("Undo", "undo adjustment", on_click=lambda: _change(adjust=adjust[:-1]), type="tertiary")
    for name, share in list(analysis.table.confounders.items())[:1]:
        label = plain(brief(name))
        finding = f"“{label}” explains {share:.0%} of these genes' variance"
        finding += " before the correction." if analysis.observations.factors else " and can create edges."
        if explain:
            row.markdown(finding, width="content")
        more = {"adjust": (*adjust, name)}
        row.button(f"Adjust for {label}", on_click=_change, kwargs=more, help=None if explain else finding)
