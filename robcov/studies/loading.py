"""From the settings of a source to a study."""

from robcov.errors import RobcovError
from robcov.settings import Files, Source
from robcov.studies.bundle import DEMOS, read_demo
from robcov.studies.study import Study


def load_study(source: Source, files: Files | None = None) -> Study:
    if isinstance(source.study, str) and source.study in DEMOS:
        return read_demo(source.study)
    raise RobcovError(f"Unknown study. Choose from: {', '.join(DEMOS)}.")
