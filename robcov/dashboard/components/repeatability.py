"""The evidence that is shown beside the networks. It is computed in the background."""

from collections.abc import Hashable, Sequence
from functools import partial

import streamlit as st

from robcov.dashboard.components.text import plain
from robcov.dashboard.runtime import background, feedback
from robcov.estimators.catalogue import title
from robcov.estimators.inference.sentences import support_sentence
from robcov.estimators.network import Network
from robcov.networks import evidence
from robcov.networks.analysis import Analysis
from robcov.networks.evidence.resampling import Replication
from robcov.networks.evidence.summary import cohort_sentences
from robcov.plots.networks.views import resampled_networks


def is_wanted(label: str, key: Hashable) -> bool:
    """Offer a button for heavy work, until it has been pressed for this `key`."""
    if st.session_state.get(label) != key:
        st.button(label, on_click=st.session_state.update, args=({label: key},))
        return False
    return True


def sentences(analysis: Analysis) -> None:
    """For each method: how many connections are supported, and how many two halves of the data share."""
    fdr = analysis.settings.tuning.fdr
    with st.container(key="replication"):
        row, results = st.container(), _replications_if_ready(analysis)
    columns = row.columns(len(analysis.networks), gap="small")
    for index, (column, network) in enumerate(zip(columns, analysis.networks, strict=True)):
        words = [f"**{title(network.method)}.**", support_sentence(network, fdr)]
        words += map(plain, cohort_sentences(analysis, network.method))
        if results:
            words.append(
                ":orange[:material/warning:] " * results[index].near_chance + results[index].sentence
            )
        column.markdown(" ".join(words))


def _replications_if_ready(analysis: Analysis) -> list[Replication] | None:
    quick = evidence.is_quick(analysis)
    with feedback.working():
        if quick or is_wanted("Check whether the connections repeat", analysis.settings):
            task = "Checking whether the connections repeat"
            return background.run("replication", partial(_replications, analysis), task, asked=not quick)
    return None


def _replications(analysis: Analysis) -> list[Replication]:
    return [evidence.replication(analysis, method) for method in analysis.settings.methods]


def networks(analysis: Analysis, resampled: bool) -> Sequence[Network]:
    """With the columns that come from resampling, if those are wanted and ready."""
    found = None
    if resampled:
        with feedback.working():
            work = partial(resampled_networks, analysis)
            found = background.run("frequency", work, "Estimating on random halves")
    if found and "frequency" not in found[0].attributes:
        st.info("There are too few samples or subjects to halve, so no selection frequency can be shown.")
    return found or analysis.networks
