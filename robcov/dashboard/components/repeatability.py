"""The evidence that is shown beside the networks. It is computed in the background."""

from collections.abc import Hashable, Sequence
from functools import partial

import numpy as np
import streamlit as st

from robcov.dashboard.runtime import background, feedback
from robcov.estimators.catalogue import title
from robcov.estimators.network import Network
from robcov.networks import evidence
from robcov.networks.analysis import Analysis
from robcov.networks.evidence.resampling import Replication
from robcov.plots.network import Panel


def is_wanted(label: str, key: Hashable) -> bool:
    """Offer a button for heavy work, until it has been pressed for this `key`."""
    if st.session_state.get(label) != key:
        st.button(label, on_click=st.session_state.update, args=({label: key},))
        return False
    return True


def replication(analysis: Analysis, *, named: bool) -> None:
    """How much of each network two halves of the data share; `named` where it is not beneath that network."""
    settings, quick = analysis.settings, evidence.is_quick(analysis)
    with st.container(key="replication"), feedback.working():
        if not (quick or is_wanted("Check whether the connections repeat", settings)):
            background.drop("replication")
            return
        task = "Checking whether the connections repeat"
        results = background.run("replication", partial(_replications, analysis), task, asked=not quick)
        if results:
            columns = st.columns(len(results), gap="medium")
            for column, method, result in zip(columns, settings.methods, results, strict=True):
                warning, name = ":orange[:material/warning:] ", f"**{title(method)}.** "
                column.markdown(warning * result.near_chance + name * named + result.sentence)


def _replications(analysis: Analysis) -> list[Replication]:
    return [evidence.replication(analysis, method) for method in analysis.settings.methods]


def networks(analysis: Analysis, resampled: bool) -> Sequence[Network]:
    """With the columns that come from resampling, if those are wanted and ready."""
    found = None
    if not resampled:
        background.drop("frequency")
    else:
        with feedback.working():
            found = background.run("frequency", partial(_resampled, analysis), "Estimating on random halves")
    if found and any(np.isnan(network.attributes["frequency"]).any() for network in found):
        st.info("There are too few samples or subjects to halve, so no selection frequency can be shown.")
        return analysis.networks
    return found or analysis.networks


def _resampled(analysis: Analysis) -> list[Network]:
    return [analysis.network(method, resampled=True) for method in analysis.settings.methods]


def panel(network: Network, least: float) -> Panel:
    """The network without the edges that fewer than `least` of the halves find."""
    if not (least and "frequency" in network.attributes):
        return Panel(title(network.method), network)
    kept = network.subset(network.attributes["frequency"] >= least)
    return Panel(f"{title(network.method)}, in at least {least:.0%} of halves", kept)
