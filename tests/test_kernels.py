import os
import subprocess
import sys

import pytest

STEP = "from robcov.kernels import step\n@step\ndef part():\n    return {}\n"
KERNEL = (
    "from part import part\nfrom robcov.kernels import kernel\n@kernel\ndef whole():\n    return part()\n"
)
REPORT = "from whole import whole; print(whole(), len(whole.stats.cache_hits))"


@pytest.fixture
def run(tmp_path):
    (tmp_path / "whole.py").write_text(KERNEL)

    def result_and_hits(value, first="pass", **environment):
        (tmp_path / "part.py").write_text(STEP.format(value))
        command = [sys.executable, "-B", "-c", f"{first}; {REPORT}"]
        return subprocess.check_output(command, cwd=tmp_path, env=os.environ | environment, text=True).strip()

    return result_and_hits


def test_a_kernel_is_kept_until_a_step_in_another_file_changes(run):
    assert [run(1), run(1), run(2)] == ["1 0", "1 1", "2 0"]


def test_a_full_disk_costs_only_the_next_compilation(run, tmp_path):
    pytest.importorskip("resource")
    run(1)
    (tmp_path / "whole.py").write_text(KERNEL + "\n")  # numba now reuses the older code's file name
    room_for_the_index_alone = "from resource import *; setrlimit(RLIMIT_FSIZE, (2000, 2000))"
    assert [run(2, room_for_the_index_alone), run(2)] == ["2 0", "2 0"]


def test_kernels_run_where_no_folder_can_be_written(run, tmp_path):
    (tmp_path / "__pycache__").touch()
    nowhere = str(tmp_path / "__pycache__" / "below")
    assert run(1, HOME=nowhere, XDG_CACHE_HOME=nowhere, NUMBA_CACHE_DIR=nowhere) == "1 0"


def test_a_fresh_kernel_rounds_as_the_cached_one_does(tmp_path):
    code = (
        "import numpy, robcov; X = numpy.random.default_rng(0).standard_t(3, (40, 12)); "
        "print(robcov.HuberCovariance().fit(X).covariance_.tolist())"
    )
    environment = os.environ | {"NUMBA_CACHE_DIR": str(tmp_path)}
    fresh, cached = (subprocess.check_output([sys.executable, "-c", code], env=environment) for _ in range(2))
    assert fresh == cached
