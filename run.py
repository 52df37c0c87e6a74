"""Set robcov up in .venv and run it. This needs only Python 3.11 or newer.

python run.py          opens the dashboard; any arguments go to the `robcov` command
python run.py test     runs the tests; further arguments go to pytest
python run.py setup    only installs, with the tools for development
"""

import hashlib
import os
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parent
VENV = ROOT / ".venv"
PYTHON = VENV / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
STAMP = VENV / "robcov-installed.txt"
EXTRAS = ["", "[test]", "[dev]"]  # each includes the one before


def stamp(extra: str) -> str:
    """Changes when the folder moves or the dependencies change."""
    return hashlib.sha256(bytes(ROOT) + (ROOT / "pyproject.toml").read_bytes()).hexdigest() + extra


def set_up(extra: str) -> None:
    installed = STAMP.read_text(encoding="utf-8") if STAMP.exists() and PYTHON.exists() else ""
    if installed in map(stamp, EXTRAS[EXTRAS.index(extra) :]):
        return
    print(f"Installing robcov in {VENV}. This takes a few minutes, once.", file=sys.stderr)
    # The stamp is written last. Without it, packages may be half installed, so they all go.
    STAMP.unlink(missing_ok=True)
    if not installed.startswith(stamp("")) and call(sys.executable, "-m", "venv", "--clear", VENV):
        sys.exit("Python could not make an environment. On Debian or Ubuntu, install python3-venv.")
    options = ["--disable-pip-version-check", "--prefer-binary", "--editable", f".{extra}"]
    if subprocess.call([str(PYTHON), "-m", "pip", "install", *options], cwd=ROOT, stdout=sys.stderr):
        sys.exit("The installation failed; pip says why above. Mend that and run this command again.")
    STAMP.write_text(stamp(extra), encoding="utf-8")


def call(*command: "str | Path") -> int:
    with subprocess.Popen([str(part) for part in command]) as process:
        try:
            return process.wait()
        except KeyboardInterrupt:  # the child has had it too, and needs time to stop
            process.wait()
            raise


def become(*arguments: str) -> int:
    """Hand this process over to the environment's Python, so that ending one ends the other."""
    if os.name == "nt":  # there, exec would detach from the console
        return call(PYTHON, *arguments)
    os.execv(PYTHON, [str(PYTHON), *arguments])


def main(arguments: "list[str]") -> int:
    if sys.version_info < (3, 11):  # noqa: UP036
        sys.exit(f"robcov needs Python 3.11 or newer, and this is {sys.version.split()[0]}.")
    if arguments == ["setup"]:
        set_up("[dev]")
        return 0
    if arguments[:1] == ["test"]:
        set_up("[test]")
        os.chdir(ROOT)
        # In the folders' order, each process starts the browser and its server once.
        sharing = "--numprocesses=2", "--dist=loadfile", "--no-loadscope-reorder"
        return become("-m", "pytest", *sharing, *arguments[1:])
    set_up("")
    return become("-m", "robcov", *arguments)


if __name__ == "__main__":
    try:
        sys.exit(main(sys.argv[1:]))
    except KeyboardInterrupt:
        sys.exit(130)
