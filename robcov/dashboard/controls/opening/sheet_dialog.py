"""The dialog that gives the open study a sample sheet, and keeps everything else."""

import streamlit as st

from robcov.dashboard.components.text import plain
from robcov.dashboard.controls import uploads
from robcov.dashboard.controls.dialogs import adopt_and_close, attempt, close
from robcov.dashboard.controls.opening import carrying, columns
from robcov.dashboard.runtime import analyses, session
from robcov.messages import counted, listed
from robcov.settings import File, Settings


@st.dialog("Add a sample sheet", width="medium", on_dismiss=close)
def show() -> None:
    st.write("One row a sample: its name, and then its group, batch, subject and so on.")
    if (sheet := uploads.field("Sample sheet", "added sheet")) is None:
        return
    with attempt():
        settings, notices = carrying.fitted(_with_sheet(sheet))
        study = analyses.reading(settings).study
        for warning in (*study.warnings, *notices):
            st.warning(plain(warning))
        characteristics = counted(study.samples.shape[1], "characteristic")
        st.markdown(plain(f"The samples will have {characteristics}: {listed(study.samples, 12)}."))
        if st.button("Use this sheet", type="primary"):
            adopt_and_close(settings)


def _with_sheet(sheet: File) -> Settings:
    """A sheet can decide which columns are samples, but those of the open study stay."""
    now = session.settings()
    table = columns.preview(now.source)
    if table and table.genes_in == "rows" and not now.source.sample_columns:
        now = now.replace(source={"sample_columns": table.selection(table.sample_columns)})
    return now.replace(source={"sample_sheet": sheet})
