"""The one sheet of an xlsx workbook that holds a play log or a count sheet."""

import pickle
import subprocess
import sys
import tempfile
import zipfile
from collections.abc import Iterator
from contextlib import ExitStack
from datetime import date, datetime, time, timedelta
from itertools import islice
from typing import IO, NamedTuple

from domain.problems import Refused, refusal
from ledger.reading import unpack_workbook
from ledger.reading.cells import Broken, RawRow, cell_text, excerpt, oversized_cell
from ledger.reading.content import Content
from ledger.reading.header import HeaderSearch, Opened
from ledger.reading.layout import Header
from ledger.reading.limits import (
    MOST_CELL_CHARACTERS,
    MOST_SHEET_CELLS,
    MOST_TITLE_LINES,
    MOST_WORKBOOK_BYTES,
    MOST_WORKBOOK_MEMORY_BYTES,
)
from ledger.reading.options import Reading

_TypedRow = tuple[int, list[object]]
_PARSER_OUT_OF_ROOM = (b"memory allocation", b"limit exceeded")
_SPLIT_IT = "Split it, or save the sheet as CSV, which has no such limit."


class _Log(NamedTuple):
    """A sheet that has a header."""

    name: str
    header: Header
    search: HeaderSearch
    has_rows: bool


class Workbook:
    """Keeps the cells in a temporary file, so that an open workbook holds no memory."""

    def __init__(self, content: Content, reading: Reading, cleanup: ExitStack) -> None:
        self._content, self._reading = content, reading
        self._spool = cleanup.enter_context(tempfile.TemporaryFile())  # noqa: SIM115 (cleanup closes it)
        _unpack(content, self._spool)
        self._batches: dict[str, list[int]] = {}  # where each sheet's are in the spool
        size_bytes = self._spool.seek(0, 2)
        self._spool.seek(0)
        while (offset := self._spool.tell()) < size_bytes:
            self._batches.setdefault(pickle.load(self._spool)[0], []).append(offset)
        self._log = self._choose(reading.options.sheet)
        rows = self._rows(self._log.name)
        self._has_times_of_day = any(type(v) is datetime for _, values in rows for v in values)
        reading.notices.add(f"read the sheet '{excerpt(self._log.name)}'")
        self._log.search.describe(self._log.header)

    def open(self, reports_progress: bool) -> Opened:
        header = self._log.header
        typed: Iterator[_TypedRow] = islice(
            self._rows(self._log.name, reports_progress), len(self._log.search.titles) + 1, None
        )
        if self._has_times_of_day:
            typed = ((line, [*map(_at_midnight, values)]) for line, values in typed)
        amounts, used = set(header.amount_places), set(header.places.values())
        rows = (_text_row(line, values, len(header.names), amounts, used) for line, values in typed)
        return Opened(header, rows)

    def _rows(self, sheet: str, reports_progress: bool = False) -> Iterator[_TypedRow]:
        offsets = self._batches[sheet]
        for done, offset in enumerate(offsets):
            if reports_progress:
                self._content.position = self._content.size_bytes * done // len(offsets)
            self._spool.seek(offset)
            yield from pickle.loads(pickle.load(self._spool)[1])

    def _choose(self, wanted: str | None) -> _Log:
        names = [n for n in self._batches if not wanted or n.casefold() == wanted.casefold()]
        if wanted and not names:
            raise refusal(
                f"the workbook has no sheet '{wanted}' with anything in it",
                f"Give --sheet one of: {', '.join(self._batches)}.",
            )
        logs, near_misses = [], []
        for name in names:
            try:
                logs += self._log_in(name)
            except Refused as error:
                near_misses.append(error)
        filled = [log for log in logs if log.has_rows]
        if len(filled) > 1:
            raise refusal(
                f"more than one sheet holds a log: {', '.join(log.name for log in filled)}",
                "Import them one at a time, naming each with --sheet.",
            )
        if not filled and (near_misses or not logs):
            raise near_misses[0] if near_misses else HeaderSearch(self._reading).failure()
        return (filled or logs)[0]

    def _log_in(self, sheet: str) -> list[_Log]:
        head = islice(self._rows(sheet), MOST_TITLE_LINES + 2)
        rows = [_text_row(line, values, len(values), set(), set()) for line, values in head]
        search = HeaderSearch(self._reading)
        for row in rows[: MOST_TITLE_LINES + 1]:
            if header := search.header_in(row):
                return [_Log(sheet, header, search, row is not rows[-1])]
            search.titles.append(row)
        if search.near_miss:
            raise search.near_miss
        return []


def _text_row(
    line: int, values: list[object], width: int, amounts: set[int], used: set[int]
) -> RawRow:
    cells = [
        value if type(value) is str else _text(value, place in amounts)
        for place, value in enumerate(values)
    ]
    text = ",".join(cells)
    cells = cells[:width] + [""] * (width - len(cells))
    if len(text) > MOST_CELL_CHARACTERS and max(map(len, cells)) > MOST_CELL_CHARACTERS:
        return line, Broken(cells, oversized_cell()), text
    if None in values and any(values[place] is None for place in used if place < len(values)):
        error = refusal(
            "a cell holds an error, or a formula with no stored value",
            "Open the workbook, mend or recalculate the cell, and save it.",
        )
        return line, Broken(cells, error), text
    return line, cells, text


def _at_midnight(value: object) -> object:
    """The parser gives midnight as a bare date. Among other times, that is what it means."""
    return datetime.combine(value, time()) if type(value) is date else value


def _text(value: object, is_amount: bool) -> str:
    if isinstance(value, datetime):
        return value.isoformat(" ")
    if isinstance(value, bool | timedelta):
        return str(value).upper()
    return "#ERROR" if value is None else cell_text(value, is_amount)


def _unpack(content: Content, spool: IO[bytes]) -> None:
    if content.is_gzip:
        raise refusal("this is a workbook inside a gzip file", "Unpack it first.")
    with content.opened() as stream:
        _check_archive(stream)
        limits = map(str, (MOST_WORKBOOK_MEMORY_BYTES, MOST_SHEET_CELLS))
        # -P keeps this folder's modules from standing in for the standard library's.
        command = [sys.executable, "-P", unpack_workbook.__file__, *limits]
        done = subprocess.run(command, stdin=stream, stdout=spool, stderr=subprocess.PIPE)
    ran_out = any(words in done.stderr for words in _PARSER_OUT_OF_ROOM)
    if ran_out or done.returncode == unpack_workbook.TOO_LARGE:
        raise refusal(
            f"the workbook is over the limit of {MOST_SHEET_CELLS:,} cells a sheet, from A1 to "
            f"the farthest in use, or of {MOST_WORKBOOK_MEMORY_BYTES / 1e9:g} GB of memory",
            _SPLIT_IT,
        )
    if b"No space left" in done.stderr:
        raise refusal("there is no room to unpack the workbook", "Free some temporary space.")
    if done.returncode:
        raise _damaged()


def _check_archive(stream: IO[bytes]) -> None:
    try:
        members = zipfile.ZipFile(stream).infolist()
    except (zipfile.BadZipFile, NotImplementedError, ValueError):
        raise _damaged() from None
    if not any(member.filename == "xl/workbook.xml" for member in members):
        raise refusal(
            "this is a zip file, but not an xlsx workbook", "Unpack it, or save it as xlsx or CSV."
        )
    if sum(member.file_size for member in members) > MOST_WORKBOOK_BYTES:
        limit = f"{MOST_WORKBOOK_BYTES // 1_000_000} MB"
        raise refusal(f"the workbook unpacks to over the limit of {limit}", _SPLIT_IT)


def _damaged() -> Refused:
    return refusal("the workbook is damaged or cut off", "Get the whole file, or save it again.")
