"""The dashboard's pages. A page's module is imported only when the page is opened."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Page:
    """`target` is `module:function` under `robcov.dashboard`.

    A page in the unnamed section gets the sidebar, and its function is given the current analysis.
    """

    title: str
    address: str
    target: str
    icon: str | None = None
    section: str = ""


PAGES = (
    Page("Networks", "networks", "networks_page:show", ":material/hub:"),
    Page("Data", "data", "data_page:show", ":material/table_chart:"),
    Page("Tuning", "tuning", "tuning_page:show", ":material/tune:"),
    Page("Evidence", "evidence", "evidence_page:show", ":material/verified:"),
    Page("Export", "export", "export_page:show", ":material/download:"),
    Page("One bad sample", "learn-bad-sample", "learn.bad_sample:show", section="Learn"),
    Page("Means under heavy tails", "learn-heavy-tails", "learn.heavy_tails:show", section="Learn"),
    Page("Many genes, one worst entry", "learn-worst-entry", "learn.worst_entry:show", section="Learn"),
    Page("Correlation is not connection", "learn-chain", "learn.chain:show", section="Learn"),
    Page("ACLIME step by step", "learn-steps", "learn.steps:show", section="Learn"),
    Page("The laboratory", "learn-laboratory", "learn.laboratory:show", section="Learn"),
    Page("Spoil real data", "learn-spoilt-study", "learn.spoilt_study:show", section="Learn"),
)
