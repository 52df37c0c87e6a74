import threading

import pytest
import streamlit as st

from robcov import progress
from robcov.dashboard import background
from robcov.errors import RobcovError


@pytest.fixture(autouse=True)
def jobs(monkeypatch):
    state = {"jobs": {}}
    monkeypatch.setattr(st, "session_state", state)
    monkeypatch.setattr(background, "_watch", lambda *_: None)
    return state["jobs"]


def test_the_page_goes_on_while_work_runs_and_later_gets_its_result(jobs):
    release = threading.Event()
    assert background.run("job", 1, lambda: release.wait(20) and "done", "Working") is None
    release.set()
    jobs["job"].finished.wait(20)
    assert background.run("job", 1, pytest.fail, "Working") == "done"


def test_a_new_key_abandons_the_old_work(jobs):
    def endless():
        while not threading.Event().wait(0.005):
            progress.report("Working", 0.5)

    background.run("job", 1, endless, "Working")
    old = jobs["job"]
    background.run("job", 2, lambda: "new", "Working")
    assert old.finished.wait(20)


def test_a_users_mistake_is_raised_in_the_page(jobs):
    release = threading.Event()

    def refuse():
        release.wait(20)
        raise RobcovError("Too few samples.")

    background.run("job", 1, refuse, "Working")
    release.set()
    jobs["job"].finished.wait(20)
    with pytest.raises(RobcovError, match="Too few"):
        background.run("job", 1, refuse, "Working")
