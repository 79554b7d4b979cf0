"""Writes what was set aside, in a form to mend and import again."""

import csv
import io
import os
import re
from collections.abc import Iterable, Sequence
from contextlib import ExitStack
from hashlib import blake2b
from pathlib import Path
from typing import BinaryIO, Self

from domain.entries.columns import SheetColumn
from domain.entries.entries import Entry, rows_in
from domain.problems import Problem, Refused
from ledger.files.access import create_if_missing
from ledger.files.csv_cells import BYTE_ORDER_MARK, escaped, unescaped
from ledger.files.decoding import decoded, encoding_of, to_text
from ledger.files.writing import file_error, read_start, whole_file, write_whole
from ledger.formats.command_line import as_typed
from ledger.reading.cells import clean_cells, printable
from ledger.reading.layout import Layout
from ledger.reading.limits import MOST_CELL_CHARACTERS
from ledger.reading.sheets.kinds import READERS
from ledger.reading.sheets.sheet import Rejected

_MOST_PROBLEM_CHARACTERS = 2_000
# A spreadsheet leaves our times alone, and keeps the value of our amounts.
_SAFE = {"time": r"[-0-9]{10}T[0-9:.]+[-+][0-9:]+", "amount": r"-?[0-9]+\.[0-9]{2}"}
_Table = list[list[str]]


class Rejects:
    """The first kind of row added goes to `path`, and each other kind to a file beside it."""

    def __init__(self, path: Path | str, live: bool = False) -> None:
        self._path = Path(path)
        self._live = live
        self._cleanup = ExitStack()
        self._streams: dict[Layout, BinaryIO] = {}
        self._written: set[bytes] = set()  # digests of a live file's rows
        self.count = 0
        self.paths: list[Path] = []

    def __enter__(self) -> Self:
        return self

    def __exit__(self, kind: object, *_: object) -> None:
        # whole_file would report the caller's error as a fault of the rejects file, so hide it.
        self._cleanup.__exit__(*((_Abandoned, _Abandoned(), None) if kind else (None, None, None)))

    def add(self, entry: Entry | Rejected, problems: Iterable[Problem]) -> None:
        layout, rows = _rows_of(entry)
        table = _table(layout, entry, rows, list(problems))
        try:
            stream = self._streams.get(layout) or self._open(layout)
            if self._live:
                self._append(stream, table)
            else:
                stream.write(_encoded(table))
        except OSError as error:
            raise file_error(error, self._path) from error
        self.count += 1

    def _open(self, layout: Layout) -> BinaryIO:
        path = self._path
        if self._streams or (self._live and _layout_in(path) not in (None, layout)):
            path = path.with_stem(f"{path.stem}-{layout.name}")
        head = BYTE_ORDER_MARK.encode() + _encoded([layout.of_rejects])
        is_resumed = self._live and path.is_file() and path.stat().st_size
        if is_resumed:
            self._resume(path, layout, head)
        if self._live:
            create_if_missing(path)
        opened = path.open("ab", buffering=0) if self._live else whole_file(path)
        stream = self._streams[layout] = self._cleanup.enter_context(opened)
        if not is_resumed:
            stream.write(head)
        self.paths.append(path)
        return stream

    def _resume(self, path: Path, layout: Layout, head: bytes) -> None:
        """An earlier release's file may lack some columns, and is given them."""
        if _layout_in(path) is not layout:
            cause = "this file exists, and is not a file of rejects to add to"
            raise Refused(Problem(cause, "Choose another name.", path.name))
        content = path.read_bytes()
        rows = csv.DictReader(io.StringIO(to_text(content, path.name)), restval="")
        try:
            table = [[row.get(column, "") for column in layout.of_rejects] for row in rows]
        except csv.Error as error:
            raise Refused(Problem(str(error), "Choose another name.", path.name)) from None
        self._written.update(map(_digest, table))
        if not content.startswith(head) or not content.endswith(b"\n"):
            write_whole(path, head + _encoded(table))

    def _append(self, stream: BinaryIO, table: _Table) -> None:
        digests = set(map(_digest, table))
        if not digests <= self._written:
            _write_durably(stream, _encoded(table))
            self._written |= digests


class _Abandoned(Exception):
    """Tells a half-written file to discard itself."""


def _rows_of(entry: Entry | Rejected) -> tuple[Layout, list[dict[str, str]]]:
    if isinstance(entry, Rejected):
        return next(layout for layout in READERS if layout.name == entry.kind), entry.rows
    reader = next(reader for reader in READERS.values() if type(entry) in reader.entry_types)
    return reader.layout, list(map(clean_cells, reader.values_of(entry)))


def _table(
    layout: Layout, entry: Entry | Rejected, rows: list[dict[str, str]], problems: list[Problem]
) -> _Table:
    """Each problem stands beside its own row where that is known, else beside the first."""
    lines = entry.lines if isinstance(entry, Rejected) else [row.line for row in rows_in(entry)]
    notes: list[list[str]] = [[] for _ in rows]
    for problem in problems:
        place = lines.index(problem.line) if problem.line in lines else 0
        notes[place].append(
            " ".join(f"{as_typed(problem.told)}. {as_typed(problem.remedy)}".split())
        )
    columns = [layout.by_name[name] for name in layout.of_rejects]
    rows = [
        row | {"problem": " ".join(note)[:_MOST_PROBLEM_CHARACTERS]}
        for row, note in zip(rows, notes, strict=True)
    ]
    return [[_cell(row.get(column.name, ""), column) for column in columns] for row in rows]


def _cell(text: str, column: SheetColumn) -> str:
    if re.fullmatch(_SAFE.get(column.holds, ""), text):
        return text
    return escaped(printable(text), "to-import")[:MOST_CELL_CHARACTERS]


def _encoded(table: Iterable[Sequence[str]]) -> bytes:
    text = io.StringIO()
    csv.writer(text).writerows(table)
    return text.getvalue().encode()


def _digest(row: list[str]) -> bytes:
    """A digest of a rejected entry. It leaves out the problem, whose line numbers can change."""
    return blake2b(ascii([*map(unescaped, row[:-1])]).encode(), digest_size=16).digest()


def _layout_in(path: Path) -> Layout | None:
    """The kind of rejects that a file holds already."""
    start = read_start(path, MOST_CELL_CHARACTERS) if path.is_file() else b""
    names = set("".join(decoded([start], encoding_of(start))).partition("\n")[0].strip().split(","))
    layouts = (layout for layout in READERS if names <= set(layout.of_rejects))
    return next(layouts, None) if "problem" in names else None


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
