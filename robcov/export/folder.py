"""Files in a user's folder: each whole or absent, and never in place of one that robcov did not write.

A hidden ledger lists the checksums of what robcov wrote, so a file that the user has edited is the user's.
"""

import hashlib
import io
import os
import shutil
import zipfile
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path

from filelock import FileLock, Timeout

from robcov import progress
from robcov.errors import RobcovError

OWN_FOLDER = ".robcov"

Makers = Mapping[str, Callable[[], bytes]]
Ledger = set[tuple[str, str]]  # names with their checksums


def zipped(makers: Makers) -> bytes:
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, make in makers.items():
            archive.writestr(name, make())
    return content.getvalue()


def check_folder(folder: Path, names: Iterable[str], series: str = "analysis") -> None:
    """Refuse now what `write_folder` would refuse after the work."""
    with _explained(folder):
        nearest = next(path for path in (folder, *folder.absolute().parents) if path.exists())
        if not nearest.is_dir():
            raise RobcovError(f"{nearest} is a file, not a folder. Choose another folder.")
        if not os.access(nearest, os.W_OK):
            raise RobcovError(f"Cannot write to {nearest}: it is read-only. Choose another folder.")
        _refuse_foreign(folder, names, _untouched(folder, series))


def write_folder(folder: Path, makers: Makers, series: str = "analysis") -> list[str]:
    """Write the files, in place of all earlier ones of that `series`.

    Earlier results stay until every new file is on the disk, and the two are never mixed.
    """
    check_folder(folder, makers, series)
    own = folder / OWN_FOLDER
    with _explained(folder):
        own.mkdir(parents=True, exist_ok=True)
        with FileLock(own / "lock", timeout=0), _staging(own / "unfinished") as stage:
            new: Ledger = set()
            for name, make in makers.items():
                progress.report(f"Writing {name}", len(new) / len(makers))
                _write(stage / name, make())
                new.add((name, _checksum(stage / name)))
            old = _untouched(folder, series)
            _refuse_foreign(folder, makers, old)
            _refuse_locked(folder, old)
            # Both are listed before anything moves, so that a process ended midway leaves no orphan.
            _write(stage / "ledger", "".join(f"{sha} {name}\n" for name, sha in sorted(old | new)).encode())
            (stage / "ledger").replace(own / f"{series}.ledger")
            for name, _ in old:
                (folder / name).unlink()
            for name in makers:
                (stage / name).replace(folder / name)
    return list(makers)


def _untouched(folder: Path, series: str) -> Ledger:
    """The files that are still as robcov wrote them."""
    ledger = folder / OWN_FOLDER / f"{series}.ledger"
    if not ledger.exists():
        return set()
    lines = (line.partition(" ") for line in ledger.read_text("utf-8", "replace").splitlines())
    listed = {(name, sha) for sha, _, name in lines}
    names = {name for name, _ in listed}
    paths = (path for path in folder.iterdir() if path.name in names and not path.is_symlink())
    return listed & {(path.name, _checksum(path)) for path in paths if path.is_file()}


def _refuse_foreign(folder: Path, names: Iterable[str], untouched: Ledger) -> None:
    ours = {name for name, _ in untouched}
    for name in names:
        if name not in ours and os.path.lexists(folder / name):
            raise RobcovError(
                f"{folder / name} exists, and robcov did not write it or it has been edited. "
                "Move it, or choose another folder."
            )


def _refuse_locked(folder: Path, old: Ledger) -> None:
    """Windows will not remove a file that a spreadsheet has open. Learn that before removing any."""
    for name, _ in old:
        try:
            (folder / name).open("r+b").close()
        except PermissionError:
            raise RobcovError(
                f"{folder / name} is open elsewhere, or read-only. Close it, or choose another folder."
            ) from None


def _checksum(path: Path) -> str:
    with path.open("rb") as stream:
        return hashlib.file_digest(stream, "sha256").hexdigest()


def _write(path: Path, content: bytes) -> None:
    with path.open("xb") as stream:
        stream.write(content)
        stream.flush()
        os.fsync(stream.fileno())


@contextmanager
def _staging(stage: Path) -> Iterator[Path]:
    shutil.rmtree(stage, ignore_errors=True)  # left by a process that was ended
    stage.mkdir()
    try:
        yield stage
    finally:
        shutil.rmtree(stage, ignore_errors=True)


@contextmanager
def _explained(folder: Path) -> Iterator[None]:
    try:
        yield
    except Timeout:
        raise RobcovError(f"Another robcov is writing to {folder}. Wait, or choose another folder.") from None
    except OSError as error:
        raise RobcovError(f"Cannot write to {folder}: {error.strerror}. Choose another folder.") from None
