"""The bytes of a file, unpacked if need be, within the limits."""

import hashlib
import io
import re
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from os import PathLike
from pathlib import Path
from typing import IO, Any, TypeAlias

from isal import igzip, isal_zlib

from robcov import progress
from robcov.errors import RobcovError
from robcov.settings import File, Files
from robcov.studies import limits
from robcov.studies.wording import brief

Stream: TypeAlias = "io.BufferedReader[Any]"
_MARKER = re.compile(rb"\n[!^]")


class DamagedFile(RobcovError):
    """A file is cut off or corrupt, so another copy may do."""

    @classmethod
    def named(cls, name: str, sign: str) -> "DamagedFile":
        return cls(f"{name} is cut off or corrupt: {sign}. Get a complete copy of the file.")


@dataclass(frozen=True)
class Input:
    """A file on disk or in memory, and its name for messages."""

    name: str
    content: Path | bytes

    @classmethod
    def at(cls, path: str | PathLike[str]) -> "Input":
        return cls(brief(Path(path).name), Path(path))

    def raw(self) -> IO[bytes]:
        if isinstance(self.content, bytes):
            return io.BytesIO(self.content)
        try:
            return self.content.open("rb")
        except OSError as error:
            raise RobcovError(f"Cannot read {self.content}: {error.strerror}. Check the path.") from None

    @contextmanager
    def open(self, limit: int | None = None) -> Iterator[Stream]:
        with self.raw() as raw:
            unpacked = _Unpacked(self.name, raw, limit or limits.MAX_UNPACKED_BYTES)
            with io.BufferedReader(unpacked, 1 << 18) as stream:
                yield stream

    def read(self, limit: int) -> bytes:
        with self.open(limit) as stream:
            return b"".join(iter(lambda: stream.read(1 << 22), b""))

    def head(self) -> bytes:
        with self.open() as stream:
            return stream.read(1 << 14)


def given(file: File, files: Files | None) -> Input:
    """The content that an interface has supplied for a file. Its name is never opened."""
    if files is None or file not in files:
        raise RobcovError(f"This analysis needs the file {brief(file.name)}. Provide it again.")
    return Input(brief(file.name), files[file])


class _Unpacked(io.RawIOBase):
    """Reads a plain or gzipped file, reports progress, and turns every fault into a message."""

    def __init__(self, name: str, raw: IO[bytes], limit: int) -> None:
        self._name, self._raw, self._limit = name, raw, limit
        self._size, self._done = raw.seek(0, io.SEEK_END), 0
        raw.seek(0)
        packed = raw.read(2) == b"\x1f\x8b"
        raw.seek(0)
        limits.check_size(
            name, self._size, min(limit, limits.MAX_FILE_BYTES) if packed else limit, "is larger than"
        )
        self._source: Any = igzip.GzipFile(fileobj=raw, mode="rb") if packed else raw

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        try:
            count = self._source.readinto(buffer)
        except (EOFError, isal_zlib.error, igzip.BadGzipFile):  # type: ignore[misc]
            raise DamagedFile.named(self._name, "it does not unpack") from None
        if (self._done + count) >> 23 > self._done >> 23:
            progress.report(f"Reading {self._name}", self._raw.tell() / self._size)
        self._done += count
        limits.check_size(self._name, self._done, self._limit, "unpacks to more than")
        check_packing(self._name, self._raw.tell(), self._done)
        return count


def read_line(name: str, stream: Stream) -> bytes:
    line = stream.readline(limits.MAX_LINE_BYTES)
    limits.check_line(name, len(line))
    return line


def tab_cells(line: str) -> list[str]:
    """The cells of one line. Quotes count only around a whole cell."""
    cells = line.rstrip("\r\n").split("\t")
    if '"' not in line:
        return cells
    return [cell[1:-1].replace('""', '"') if cell[:1] == cell[-1:] == '"' else cell for cell in cells]


class Lines:
    """The lines of a GEO file outside its tables, which a reader takes from `stream` or by `rows`."""

    def __init__(self, name: str, stream: Stream) -> None:
        self.name, self.stream = name, stream
        self._bytes = 0

    def __iter__(self) -> "Lines":
        return self

    def __next__(self) -> str:
        if not (line := read_line(self.name, self.stream)):
            raise StopIteration
        # A short line costs as much time and memory as one of fifty bytes, and a cell as one of ten.
        self._bytes += max(len(line), 50, 10 * line.count(b"\t"))
        limits.check_text(self.name, self._bytes)
        return line.decode("utf-8", "replace").removeprefix("\ufeff")

    def rows(self) -> Iterator[str]:
        """The lines up to the next marker."""
        count = 0
        while not self._at_marker():
            count += 1
            limits.check_shape(self.name, 1, count)
            yield read_line(self.name, self.stream).decode("utf-8", "replace")

    def skip_rows(self) -> None:
        while not self._at_marker():
            block = self.stream.peek()
            marker = _MARKER.search(block)
            self.stream.read(marker.start() if marker else len(block) - 1)
            read_line(self.name, self.stream)

    def finish(self) -> None:
        """Read to the end, where a gzip's checksum is."""
        for _ in self:
            pass

    def _at_marker(self) -> bool:
        return self.stream.peek()[:1] in (b"", b"!", b"^")


def check_packing(name: str, packed: int, unpacked: int) -> None:
    if unpacked > max(20_000_000, limits.MAX_PACKING * packed):
        raise RobcovError(
            f"{name} unpacks to more than the limit of {limits.MAX_PACKING} times its size, as no table of "
            "expression does. Check that it is the right file."
        )


def is_web_page(head: bytes) -> bool:
    start = head.removeprefix(b"\xef\xbb\xbf").lstrip().lower()
    return start.startswith((b"<!doctype", b"<html", b"<head", b"<body", b"<?xml", b"<!--", b"<script"))


def digest(*inputs: Input, start: str = "") -> str:
    """SHA-256 of `start` and the files' checksums."""
    whole = hashlib.sha256(start.encode())
    for file in inputs:
        with file.raw() as raw:
            whole.update(hashlib.file_digest(raw, "sha256").digest())  # type: ignore[call-overload]
    return whole.hexdigest()
