"""Finished replications on disk, so that an interrupted experiment carries on where it stopped."""

import hashlib
import json
from collections.abc import Iterator
from contextlib import contextmanager
from importlib.metadata import version
from pathlib import Path

from robcov.errors import RobcovError

FILE_NAME = "robcov-replications.txt"


class Journal:
    """A file that only grows. A line holds a checksum, a job's whole description and its result.

    The checksum also covers the versions that decide a result, so a line that is damaged, cut off or from
    another version counts as missing. Without a folder, results stay in memory.
    """

    def __init__(self, folder: Path | None) -> None:
        self.results: dict[str, list[float]] = {}
        self._path = None if folder is None else Path(folder) / FILE_NAME
        self._versions = f"{version('robcov')} {version('numpy')} ".encode()
        if self._path is None:
            return
        with self._explained():
            self._path.parent.mkdir(parents=True, exist_ok=True)
            self._path.touch()
            for line in self._path.read_bytes().splitlines():
                checksum, _, entry = line.partition(b" ")
                if checksum == self._checksum(entry):
                    self.results.update(json.loads(entry))

    def record(self, job: str, result: list[float]) -> None:
        self.results[job] = result
        if self._path is not None:
            entry = json.dumps({job: result}).encode()
            with self._explained(), self._path.open("ab") as stream:
                # The break comes first, so that it also ends a line that was cut off.
                stream.write(b"\n" + self._checksum(entry) + b" " + entry)

    def _checksum(self, entry: bytes) -> bytes:
        return hashlib.sha256(self._versions + entry).hexdigest()[:16].encode()

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except OSError as error:
            message = f"Cannot keep results in {self._path}: {error.strerror}. Choose another folder."
            raise RobcovError(message) from None
