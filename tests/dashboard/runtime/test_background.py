import threading
from functools import partial

import pytest
import streamlit as st

from robcov import progress
from robcov.dashboard.runtime import background
from robcov.errors import RobcovError


@pytest.fixture(autouse=True)
def jobs(monkeypatch):
    state = {"jobs": {}}
    monkeypatch.setattr(st, "session_state", state)
    monkeypatch.setattr(background, "_watch", lambda *_: None)
    return state["jobs"]


def after(release, result):
    release.wait(20)
    if isinstance(result, Exception):
        raise result
    return result


def endless(_):
    while not threading.Event().wait(0.005):
        progress.report("Working", 0.5)


def test_the_page_goes_on_while_work_runs_and_later_gets_its_result(jobs):
    work = partial(after, release := threading.Event(), "done")
    assert background.run("job", work, "Working") is None
    release.set()
    (job := jobs["job"]).finished.wait(20)
    assert background.run("job", work, "Working") == "done"
    assert jobs["job"] is job


def test_other_arguments_abandon_the_old_work(jobs):
    background.run("job", partial(endless, 1), "Working")
    old = jobs["job"]
    background.run("job", partial(endless, 2), "Working")
    assert old.finished.wait(20)
    background.drop("job")


def test_work_that_the_next_page_does_not_ask_for_is_abandoned(jobs):
    background.run("old", partial(endless, 1), "Working")
    old = jobs["old"]
    with background.keeping_only_wanted():
        background.run("new", partial(endless, 2), "Working")
    assert old.finished.wait(20)
    assert list(jobs) == ["new"]
    background.drop("new")


def test_work_ends_with_its_tab(jobs):
    background.run("job", partial(endless, 1), "Working")
    jobs["job"].is_connected = lambda: False
    assert jobs["job"].finished.wait(20)
    assert jobs["job"].dropped.is_set()


def test_a_users_mistake_is_raised_in_the_page(jobs):
    work = partial(after, release := threading.Event(), RobcovError("Too few samples."))
    background.run("job", work, "Working")
    release.set()
    jobs["job"].finished.wait(20)
    with pytest.raises(RobcovError, match="Too few"):
        background.run("job", work, "Working")
