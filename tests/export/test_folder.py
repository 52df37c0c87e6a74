import errno
import os
import subprocess
import sys

import pytest

from robcov.errors import RobcovError
from robcov.export.folder import write_folder


def files(**contents):
    return {name: content.encode for name, content in contents.items()}


def visible(folder):
    return {path.name: path.read_text() for path in folder.iterdir() if path.is_file()}


def test_a_second_run_replaces_results_and_leaves_no_stale_one(tmp_path):
    (tmp_path / "notes").write_text("mine")
    write_folder(tmp_path, files(a="1", b="1"))
    write_folder(tmp_path, files(a="2", c="2"))
    assert visible(tmp_path) == {"a": "2", "c": "2", "notes": "mine"}


@pytest.mark.parametrize("written_before", [False, True])
def test_a_foreign_or_edited_file_is_not_overwritten(tmp_path, written_before):
    write_folder(tmp_path, files(a="1", b="1") if written_before else files(a="1"))
    (tmp_path / "b").write_text("mine")
    with pytest.raises(RobcovError, match="did not write it"):
        write_folder(tmp_path, files(a="2", b="2"))
    assert visible(tmp_path) == {"a": "1", "b": "mine"}
    write_folder(tmp_path, files(a="3"))
    assert visible(tmp_path) == {"a": "3", "b": "mine"}


def test_a_full_disk_keeps_the_earlier_results(tmp_path, monkeypatch):
    def full(_):
        raise OSError(errno.ENOSPC, "No space left on device")

    write_folder(tmp_path, files(a="1"))
    monkeypatch.setattr(os, "fsync", full)
    with pytest.raises(RobcovError, match="No space left"):
        write_folder(tmp_path, files(a="2", b="2"))
    assert visible(tmp_path) == {"a": "1"}
    assert not (tmp_path / ".robcov" / "unfinished").exists()


def test_a_second_writer_is_turned_away(tmp_path):
    def meanwhile():
        with pytest.raises(RobcovError, match="Another robcov"):
            write_folder(tmp_path, files(a="other"))
        return b"first"

    write_folder(tmp_path, {"a": meanwhile})
    assert visible(tmp_path) == {"a": "first"}


def test_a_file_in_place_of_the_folder_is_named(tmp_path):
    (tmp_path / "out").write_text("mine")
    with pytest.raises(RobcovError, match="out is a file"):
        write_folder(tmp_path / "out" / "deeper", files(a="1"))


ENDED = """
import itertools, os, runpy, sys
from pathlib import Path
write_folder = runpy.run_path(sys.argv[1])["write_folder"]  # without the package's numeric imports
steps = itertools.count()
def ending(call):
    return lambda *args: os._exit(9) if next(steps) == int(sys.argv[3]) else call(*args)
os.fsync, Path.replace, Path.unlink = map(ending, (os.fsync, Path.replace, Path.unlink))
write_folder(Path(sys.argv[2]), {"a": "new".encode, "c": "new".encode})
"""


@pytest.mark.parametrize("step", range(8))
def test_a_process_ended_at_any_step_leaves_whole_files_of_one_run(tmp_path, step):
    write_folder(tmp_path, files(a="old", b="old"))
    module = write_folder.__code__.co_filename
    assert subprocess.call([sys.executable, "-c", ENDED, module, tmp_path, str(step)]) == 9
    assert set(visible(tmp_path).values()) in ({"old"}, {"new"}, set())
    write_folder(tmp_path, files(d="last"))
    assert visible(tmp_path) == {"d": "last"}
