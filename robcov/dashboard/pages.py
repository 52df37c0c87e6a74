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
    Page("Tuning", "tuning", "tuning_page:show", ":material/tune:"),
    Page("Evidence", "evidence", "evidence_page:show", ":material/verified:"),
)
