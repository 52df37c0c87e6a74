"""A study as its files store it."""

from collections import Counter
from dataclasses import dataclass
from typing import Literal

import pandas as pd

from robcov.errors import RobcovError
from robcov.messages import counted, listed

Assay = Literal["array", "sequencing", "unknown"]


@dataclass(frozen=True, eq=False)
class Study:
    name: str
    expression: pd.DataFrame
    """Samples × rows of the file, values as stored, gaps as NaN."""
    samples: pd.DataFrame
    """One row a sample and one column a characteristic, as text, gaps as NaN."""
    annotation: pd.DataFrame | None = None
    """The `symbol` and `id` of each column of `expression`, in order; None until a platform names them."""
    title: str = ""
    description: str = ""
    organism: str = ""
    platform: str = ""
    platforms: tuple[str, ...] = ()
    """Every platform of the series."""
    assay: Assay = "unknown"
    subject: str | None = None
    """The characteristic that identifies subjects, if the source declares one."""
    digest: str = ""
    """A fingerprint of the content that was read."""
    notes: tuple[str, ...] = ()
    warnings: tuple[str, ...] = ()
    """What the user must see before trusting a result."""


class SeveralPlatforms(RobcovError):
    """A series was measured on several platforms, and the user has to choose one of `choices`."""

    def __init__(self, name: str, choices: tuple[str, ...], asked: str = "") -> None:
        super().__init__(name, choices, asked)
        self.name, self.choices, self.asked = name, choices, asked

    def __str__(self) -> str:
        cause = f"no samples on {self.asked}" if self.asked else "several platforms"
        return f"{self.name} has {cause}. Choose the platform from: {listed(self.choices, 20)}."


@dataclass(frozen=True)
class ColumnFamily:
    """Columns of a table that may be its samples."""

    columns: tuple[str, ...]
    selection: tuple[str, ...]
    """A short `Source.sample_columns` that gives them."""

    @property
    def label(self) -> str:
        return f"{counted(len(self.columns), 'column')}: {listed(self.columns, 3)}"


class UnclearColumns(RobcovError):
    """The user has to say which columns are samples. The likeliest of the `families` is first."""

    def __init__(self, cause: str, families: tuple[ColumnFamily, ...]) -> None:
        super().__init__(cause, families)
        self.cause, self.families = cause, families

    def __str__(self) -> str:
        options = (
            f"{listed(map(repr, family.selection), 4)} ({counted(len(family.columns), 'column')})"
            for family in self.families[:4]
        )
        return f"{self.cause} Choose the sample columns (--sample-column), such as {' or '.join(options)}."


def check_sample_names(file: str, names: list[str]) -> None:
    if "" in names:
        raise RobcovError(f"A sample in {file} has no name. Name it, or remove it.")
    if repeated := [name for name, count in Counter(names).items() if count > 1]:
        raise RobcovError(f"{file} has several samples called {listed(repeated)}. Give each its own name.")
