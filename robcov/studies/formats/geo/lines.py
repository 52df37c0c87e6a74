"""A cursor over the lines of a GEO file, which are read one by one outside tables and in blocks inside."""

import re
from collections.abc import Iterator

from robcov.studies import limits
from robcov.studies.formats.streams import Stream

BLOCK_BYTES = 1 << 22
_MARKER = re.compile(rb"\n[!^]")


def tab_cells(line: str) -> list[str]:
    """The cells of one line. Quotes count only around a whole cell."""
    cells = line.rstrip("\r\n").split("\t")
    if '"' not in line:
        return cells
    return [cell[1:-1].replace('""', '"') if cell[:1] == cell[-1:] == '"' else cell for cell in cells]


class Lines:
    """`block[at:]` holds the next whole lines. Iterating gives lines of metadata, whose amount is limited."""

    def __init__(self, name: str, stream: Stream) -> None:
        self.name, self.block, self.at = name, bytearray(), 0
        self._stream, self._cost = stream, 0

    def __iter__(self) -> "Lines":
        return self

    def __next__(self) -> str:
        if not self._fill():
            raise StopIteration
        line = self.take()
        # A short line costs as much time and memory as one of a hundred bytes, and a cell as one of ten.
        self._cost += max(len(line), 100, 10 * line.count("\t"))
        limits.check_text(self.name, self._cost)
        return line.removeprefix("\ufeff")

    def take(self) -> str:
        start, self.at = self.at, self.block.index(b"\n", self.at) + 1
        return self.block[start : self.at].decode("utf-8", "replace")

    def in_table(self) -> bool:
        """Whether a row comes next, and not a line that starts with ! or ^."""
        return self._fill() and self.block[self.at] not in b"!^"

    def rows(self) -> Iterator[list[str]]:
        count = 0
        while self.in_table():
            limits.check_shape(self.name, 1, count := count + 1)
            yield tab_cells(self.take())

    def skip_rows(self) -> None:
        while self.in_table():
            marker = _MARKER.search(self.block, self.at)
            self.at = marker.start() + 1 if marker else len(self.block)

    def finish(self) -> None:
        """Read to the end, where a gzip's checksum is."""
        for _ in self:
            pass

    def _fill(self) -> bool:
        if self.at == len(self.block):
            self.block, self.at = self._read_block(), 0
            limits.check_line(self.name, len(self.block) - self.block.rfind(b"\n", 0, -1))
            if self.block and not self.block.endswith(b"\n"):
                self.block += b"\n"
        return bool(self.block)

    def _read_block(self) -> bytearray:
        block = bytearray(BLOCK_BYTES)
        del block[self._stream.readinto(block) :]
        block += self._stream.readline(limits.MAX_LINE_BYTES)
        return block
