"""The bytes of a file, unpacked if need be, within the limits."""

import hashlib
import io
import json
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from os import PathLike
from pathlib import Path
from typing import IO, Any, TypeAlias

from isal import igzip, isal_zlib

from robcov import progress
from robcov.errors import RobcovError
from robcov.messages import brief
from robcov.settings import File, Files
from robcov.studies import limits

Stream: TypeAlias = "io.BufferedReader[Any]"
_USUAL_PACKING = 10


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
            with io.BufferedReader(unpacked, 1 << 16) as stream:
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
        limits.check_size(name, self._size, min(limit, limits.MAX_FILE_BYTES) if packed else limit)
        self._source: Any = igzip.GzipFile(fileobj=raw, mode="rb") if packed else raw
        self._measured = False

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
        limits.check_packing(self._name, self._raw.tell(), self._done)
        if not self._measured and self._done > _USUAL_PACKING * self._raw.tell():
            self._measure()
        return count

    def _measure(self) -> None:
        """Unpack to the end and come back, which meets a limit far sooner than parsing would."""
        self._measured, place, scratch = True, self._done, bytearray(1 << 20)
        while self.readinto(scratch):
            pass
        self._done = self._source.seek(place)


def is_web_page(head: bytes) -> bool:
    start = head.removeprefix(b"\xef\xbb\xbf").lstrip().lower()
    tags = (b"<!doctype html", b"<html", b"<head", b"<body", b"<script")
    return start.startswith(b"<") and any(tag in start for tag in tags)


def encoding(head: bytes) -> str:
    """UTF-8, or the UTF-16 that Excel calls Unicode text."""
    return json.detect_encoding(head)


def digest(*inputs: Input, start: str = "") -> str:
    """A fingerprint that tells when files have changed: SHA-256 of the CRC of each block.

    Hashing the bytes themselves would take half as long as parsing them.
    """
    whole = hashlib.sha256(start.encode())
    for file in inputs:
        with file.raw() as raw:
            while block := raw.read(1 << 18):
                whole.update(isal_zlib.crc32(block).to_bytes(4))
    return whole.hexdigest()
