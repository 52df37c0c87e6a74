"""The public names' examples run, on a table `X` of 100 samples × 10 genes and an `analysis` of it."""

import doctest
import inspect
import re

import numpy as np
import pandas as pd
import pytest

import robcov
from robcov.networks import evidence
from robcov.simulation import draw, make_model
from tests.services import serving

X = draw(make_model("hub", 10), 100)
PACKAGES = (robcov, robcov.studies, robcov.export, robcov.simulation, evidence)
NAMES = {name: getattr(package, name) for package in PACKAGES for name in package.__all__}
NAMES["run_table"] = robcov.simulation.tables.run_table
EXEMPLIFIED = [name for name, each in NAMES.items() if callable(each) and ">>>" in (each.__doc__ or "")]


@pytest.fixture(scope="module")
def analysis():
    samples = pd.DataFrame({"sex": ["f", "m"] * 50})
    return robcov.analyze(X, samples, methods=["stable"], tuning={"edges": 9}, evidence={"subsamples": 10})


def test_every_name_of_robcov_has_an_example_and_documents_its_parameters():
    for name in (name for name in robcov.__all__ if callable(NAMES[name])):
        assert name in EXEMPLIFIED
        if name not in ("Network", "RobcovError", "Settings"):
            declared = " ".join(re.findall(r"(?m)^ *([\w*, ]+?)(?: : |$)", NAMES[name].__doc__))
            assert set(inspect.signature(NAMES[name]).parameters) <= set(re.findall(r"\w+", declared)), name


@pytest.mark.parametrize("name", EXEMPLIFIED)
def test_the_example_runs(name, analysis, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    names = {"robcov": robcov, "np": np, "pd": pd, "X": X, "analysis": analysis}
    example = doctest.DocTestParser().get_doctest(NAMES[name].__doc__, names, name, None, 0)
    with serving(monkeypatch) as services:
        if name in ("search_kegg", "paper_settings"):
            services.add_kegg()
            services.add_two_platform_series()
        assert not doctest.DocTestRunner().run(example).failed
