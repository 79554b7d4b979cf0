"""Writes what was set aside, in a form to mend and import again."""

import csv
import io
import os
from collections.abc import Iterable, Sequence
from contextlib import ExitStack
from hashlib import blake2b
from pathlib import Path
from types import TracebackType
from typing import BinaryIO, Self

from domain.entries import Count, Entry, Hand, Slip
from domain.money import dollars
from domain.problems import Problem, Refused
from ledger.files import file_error, whole_file
from ledger.reading.cells import printable
from ledger.reading.escapes import escaped
from ledger.reading.hands import row_cells
from ledger.reading.header import COUNT_COLUMNS, PLAY_COLUMNS, Kind
from ledger.reading.limits import MOST_CELL_CHARACTERS
from ledger.reading.sheet import Rejected

_HEADERS = {
    "play": (*PLAY_COLUMNS, "repeat", "problem"),
    "count": (*COUNT_COLUMNS, "note", "problem"),
}
_MOST_PROBLEM_CHARACTERS = 2_000
_Table = list[list[str]]


class Rejects:
    """The first kind of row added goes to `path`, and the other kind to a file beside it."""

    def __init__(self, path: Path | str, live: bool = False) -> None:
        self._path = Path(path)
        self._live = live
        self._cleanup = ExitStack()
        self._streams: dict[Kind, BinaryIO] = {}
        self._written: set[bytes] = set()  # digests of a live file's rows
        self.count = 0
        self.paths: list[Path] = []

    def __enter__(self) -> Self:
        return self

    def __exit__(
        self,
        kind: type[BaseException] | None,
        error: BaseException | None,
        traceback: TracebackType | None,
    ) -> None:
        # The caller's own error is not passed on as it is: whole_file would blame the file.
        self._cleanup.__exit__(*((_Abandoned, _Abandoned(), None) if kind else (None, None, None)))

    def add(self, entry: Entry | Rejected, problems: Iterable[Problem]) -> None:
        kind, rows = _rows_of(entry)
        table = _table(kind, entry, rows, list(problems))
        try:
            stream = self._streams.get(kind) or self._open(kind)
            if self._live:
                self._append(stream, table)
            else:
                stream.write(_encoded(table))
        except OSError as error:
            raise file_error(error, self._path) from error
        self.count += 1

    def _open(self, kind: Kind) -> BinaryIO:
        header = _encoded([_HEADERS[kind]])
        path = self._path
        if self._streams or (self._live and _holds_other_kind(path, kind)):
            path = path.with_stem(f"{path.stem}-{'counts' if kind == 'count' else 'play'}")
        stream: BinaryIO
        if self._live:
            stream = self._cleanup.enter_context(path.open("ab", buffering=0))
            self._resume(path, stream, header)
        else:
            stream = self._cleanup.enter_context(whole_file(path))
            stream.write(header)
        self._streams[kind] = stream
        self.paths.append(path)
        return stream

    def _resume(self, path: Path, stream: BinaryIO, header: bytes) -> None:
        if not path.is_file() or not path.stat().st_size:
            _write_durably(stream, header)
            return
        with path.open(encoding="utf-8-sig", errors="replace", newline="") as old:
            try:
                rows = csv.reader(old)
                is_ours = _encoded([next(rows, [])]) == header
                self._written.update(map(_digest, rows if is_ours else ()))
            except csv.Error:
                is_ours = False
        if not is_ours:
            cause = "this file exists, and is not a file of rejects to add to"
            raise Refused(Problem(cause, "Choose another name.", path.name))
        with path.open("rb") as tail:
            tail.seek(-1, os.SEEK_END)
            if tail.read() != b"\n":
                _write_durably(stream, b"\n")

    def _append(self, stream: BinaryIO, table: _Table) -> None:
        digests = set(map(_digest, table))
        if not digests <= self._written:
            _write_durably(stream, _encoded(table))
            self._written |= digests


class _Abandoned(Exception):
    """Tells a half-written file to discard itself."""


def _rows_of(entry: Entry | Rejected) -> tuple[Kind, list[dict[str, str]]]:
    if isinstance(entry, Hand):
        return "play", [row_cells(row, entry.table, entry.label) for row in entry.rows]
    if isinstance(entry, Slip):
        # Without its place among like slips, the second would come back as the first's duplicate.
        repeat = str(entry.repeat) if entry.repeat > 1 else ""
        return "play", [{**row_cells(entry.row, entry.table, ""), "repeat": repeat}]
    if isinstance(entry, Count):
        cells = {column: str(dollars(cents)) for column, cents in entry.cells.items()}
        return "count", [{"day": entry.day, "table": entry.table, **cells}]
    return entry.kind, entry.rows


def _table(
    kind: Kind, entry: Entry | Rejected, rows: list[dict[str, str]], problems: list[Problem]
) -> _Table:
    """Each problem stands beside its own row where that is known, else beside the first."""
    lines: Sequence[int] = entry.lines if isinstance(entry, Rejected) else ()
    if isinstance(entry, Hand):
        lines = [row.line for row in entry.rows]
    notes: list[list[str]] = [[] for _ in rows]
    for problem in problems:
        place = lines.index(problem.line) if problem.line in lines else 0
        notes[place].append(" ".join(f"{problem}. {problem.remedy}".split()))
    return [
        [_cell(row.get(column, "")) for column in _HEADERS[kind][:-1]]
        + [_cell(" ".join(note)[:_MOST_PROBLEM_CHARACTERS])]
        for row, note in zip(rows, notes, strict=True)
    ]


def _cell(text: str) -> str:
    return escaped(printable(text))[:MOST_CELL_CHARACTERS]


def _encoded(table: Iterable[Sequence[str]]) -> bytes:
    text = io.StringIO()
    csv.writer(text).writerows(table)
    return text.getvalue().encode()


def _digest(row: list[str]) -> bytes:
    """Of all but the problem, whose line numbers may differ from one run to the next."""
    return blake2b(ascii(row[:-1]).encode(), digest_size=16).digest()


def _holds_other_kind(path: Path, kind: Kind) -> bool:
    if not path.is_file():
        return False
    other = _encoded([_HEADERS["count" if kind == "play" else "play"]])
    with path.open("rb") as stream:
        return stream.read(len(other)) == other


def _write_durably(stream: BinaryIO, data: bytes) -> None:
    """All of the bytes or none, so that a full disk leaves no half of an entry."""
    start = stream.seek(0, os.SEEK_END) if stream.seekable() else None
    try:
        while data:
            data = data[stream.write(data) :]
    except OSError:
        if start is not None:
            stream.truncate(start)
        raise
    if start is not None and os.fstat(stream.fileno()).st_size:
        os.fsync(stream.fileno())
