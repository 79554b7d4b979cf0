"""The one sheet of an xlsx, xls or ods workbook that holds a play log or a count sheet."""

import pickle
import subprocess
import sys
import tempfile
import zipfile
from collections.abc import Iterator
from contextlib import ExitStack
from dataclasses import dataclass, field
from datetime import date, datetime, time, timedelta
from itertools import islice
from typing import IO, NamedTuple

from domain.problems import Problem, Refused, refusal
from domain.steps import parameter, words
from ledger.reading import limits
from ledger.reading.cells import (
    Broken,
    Doubted,
    LeftOut,
    RawRow,
    RawRows,
    cell_text,
    excerpt,
    oversized_cell,
)
from ledger.reading.layout import CHOICES_SHEET, Header
from ledger.reading.options import Reading
from ledger.reading.sheets.header import HeaderSearch, Opened
from ledger.reading.sources import unpack_workbook
from ledger.reading.sources.content import Content
from ledger.reading.values.times import day_of_text

_TypedRow = tuple[int, list[object]]
_PARSER_OUT_OF_ROOM = (b"memory allocation", b"limit exceeded")
_MAIN_PARTS = ("workbook.xml", "content.xml")
_MONTHS = 12
_SPLIT_IT = "Split it, or save the sheet as CSV, which has no such limit."


@dataclass
class _Tab:
    """A sheet, as unpack_workbook.py describes it."""

    name: str
    is_hidden: bool
    hidden_rows: set[int]
    struck_out: dict[int, list[int]]  # columns, by row number
    merged: list[tuple[tuple[int, int], tuple[int, int]]]
    batches: list[int] = field(default_factory=list)  # where they are in the spool


class _Log(NamedTuple):
    """A sheet that has a header."""

    tab: _Tab
    header: Header
    search: HeaderSearch
    has_rows: bool


class Workbook:
    """Keeps the cells in a temporary file, so that an open workbook holds no memory."""

    def __init__(
        self, content: Content, reading: Reading, cleanup: ExitStack, search: type[HeaderSearch]
    ) -> None:
        self._content, self._reading, self._search = content, reading, search
        self._is_sheet_chosen = False
        self._spool = cleanup.enter_context(tempfile.TemporaryFile())  # noqa: SIM115 (cleanup closes it)
        _unpack(content, self._spool)
        tabs: list[_Tab] = []
        size_bytes = self._spool.seek(0, 2)
        self._spool.seek(0)
        while (offset := self._spool.tell()) < size_bytes:
            if isinstance(piece := pickle.load(self._spool), tuple):
                tabs.append(_Tab(*piece))
            else:
                tabs[-1].batches.append(offset)
        self._tabs = [tab for tab in tabs if tab.batches and tab.name != CHOICES_SHEET]

    def has_several_logs(self) -> bool:
        logs = (self._log_in(tab, self._search(self._reading)) for tab in self._tabs)
        return len(self._tabs) > 1 and sum(bool(log and log.has_rows) for log in logs) > 1

    def _choose_sheet(self) -> None:
        self._log = self._choose(self._reading.options.sheet)
        self._has_times_of_day = any(type(v) is datetime for _, row in self._body() for v in row)
        self._swapped = self._swapped_dates()
        self._describe()
        self._is_sheet_chosen = True

    def open(self, reports_progress: bool) -> Opened:
        if not self._is_sheet_chosen:
            self._choose_sheet()
        header, typed = self._log.header, self._body(reports_progress)
        if self._has_times_of_day:
            typed = ((line, [*map(_at_midnight, values)]) for line, values in typed)
        amounts, used = set(header.amount_places), {*header.places.values(), *header.amount_places}
        rows = (_text_row(line, values, len(header.names), amounts, used) for line, values in typed)
        tab = self._log.tab
        mended = self._mended(rows) if self._swapped or tab.merged else rows
        seen = self._as_seen(mended) if tab.hidden_rows or tab.struck_out else mended
        return Opened(header, seen, titles=self._log.search.titles)

    def _as_seen(self, rows: RawRows) -> RawRows:
        """A hidden row may be cancelled or only filtered out, so a person has to say which."""
        tab, header = self._log.tab, self._log.header
        read = {*header.places.values(), *header.amount_places} - {header.places.get("note")}
        for line, cells, text in rows:
            struck = read.intersection(tab.struck_out.get(line, ()))
            if any(cells[place].strip() for place in struck):
                yield line, self._as_told(cells, "struck out", "struck_out_rows"), text
            elif line in tab.hidden_rows:
                yield line, self._as_told(cells, "hidden", "hidden_rows"), text
            else:
                yield line, cells, text

    def _as_told(self, cells: list[str], state: str, setting: str) -> list[str]:
        reading = self._reading
        choice = getattr(reading.options, setting) or getattr(reading.settings, setting)
        if choice:
            verb = "left out" if choice == "skip" else "read"
            reading.notices.add(f"{verb} the rows that are {state}, as told")
            return LeftOut(cells) if choice == "skip" else cells
        remedy = words(
            "To leave such rows out, give ",
            parameter(setting, "skip"),
            ". To book them, give ",
            parameter(setting, "book"),
            f". Or set {setting} under [casino] in the house file.",
        )
        return Doubted(cells, refusal(f"this row is {state}", remedy))

    def _mended(self, rows: RawRows) -> RawRows:
        """Copies a merged cell into each of its rows, except an amount or a ref."""
        header = self._log.header
        once_only = {header.places[column] for column in header.holding("ref")} | {
            *header.amount_places
        }
        starting: dict[int, list[tuple[int, int]]] = {}
        for (top, place), (bottom, _) in self._log.tab.merged:
            if place < len(header.names) and place not in once_only:
                starting.setdefault(top + 1, []).append((place, bottom + 1))
        running: dict[int, tuple[str, int]] = {}  # by place: the text, and its last line
        for line, cells, text in rows:
            filled = list(cells)
            for place, (cell, last_line) in running.items():
                filled[place] = cell if line <= last_line else cells[place]
            running |= {place: (cells[place], last) for place, last in starting.get(line, ())}
            doubt = self._swapped.get(line)
            cells[:] = filled
            yield line, Doubted(cells, doubt) if doubt and type(cells) is list else cells, text

    def _swapped_dates(self) -> dict[int, Refused]:
        """A month-first spreadsheet reads 12/03 as 3 December, but has to leave 13/03 as text."""
        places = [self._log.header.places[c] for c in self._log.header.holding("time", "day")]
        typed: dict[int, date] = {}
        left_as_text: dict[date, str] = {}
        for line, values in self._body():
            for value in (values[place] for place in places if place < len(values)):
                if isinstance(value, date):
                    if value.day > _MONTHS:  # so the spreadsheet knew the order
                        return {}
                    typed[line] = date(value.year, value.month, value.day)
                elif isinstance(value, str) and (day := day_of_text(value)):
                    left_as_text.setdefault(day, value)

        def distance(day: date) -> timedelta:
            return min((abs(day - other) for other in left_as_text), default=timedelta())

        swapped = {
            day: refusal(
                f"a spreadsheet seems to have swapped the day and month of {day.day} {day:%B %Y},"
                f" since it left '{excerpt(next(iter(left_as_text.values())))}' as text",
                words(
                    "Import the CSV file that it came from, with ",
                    parameter("date_order"),
                    "; or retype the dates.",
                ),
            )
            for day in set(typed.values())
            if distance(date(day.year, day.day, day.month)) < distance(day)
        }
        days = sorted(set(typed.values()))
        if not left_as_text and len(days) > 1 and len({(day.year, day.day) for day in days}) == 1:
            self._reading.notices.add(
                f"the dates are whole months apart ({days[0]}, {days[1]});"
                " check that a spreadsheet has not swapped their days and months"
            )
        return {line: swapped[day] for line, day in typed.items() if day in swapped}

    def _describe(self) -> None:
        tab, notice = self._log.tab, self._reading.notices.add
        notice(f"read the sheet '{excerpt(tab.name)}'")
        if others := [other for other in self._tabs if other is not tab]:
            notice(
                words(
                    f"did not read {_named(others)}; to be read, a sheet needs a header and ",
                    parameter("sheet"),
                )
            )
        self._log.search.describe(self._log.header)

    def _body(self, reports_progress: bool = False) -> Iterator[_TypedRow]:
        rows = self._rows(self._log.tab, reports_progress)
        return islice(rows, len(self._log.search.titles) + 1, None)

    def _rows(self, tab: _Tab, reports_progress: bool = False) -> Iterator[_TypedRow]:
        for done, offset in enumerate(tab.batches):
            if reports_progress:
                self._content.position = self._content.size_bytes * done // len(tab.batches)
            self._spool.seek(offset)
            yield from pickle.loads(pickle.load(self._spool))

    def _choose(self, wanted: str | None) -> _Log:
        if wanted:
            tabs = [tab for tab in self._tabs if tab.name.casefold() == wanted.casefold()]
        else:
            tabs = [tab for tab in self._tabs if not tab.is_hidden]
        if wanted and not tabs:
            raise refusal(
                f"the workbook has no sheet '{wanted}' with anything in it",
                words(
                    "Give ",
                    parameter("sheet"),
                    f" one of: {', '.join(tab.name for tab in self._tabs)}.",
                ),
            )
        searches = [self._search(self._reading) for _ in tabs]
        logs = [log for pair in zip(tabs, searches, strict=True) if (log := self._log_in(*pair))]
        filled = [log for log in logs if log.has_rows]
        if len(filled) > 1:
            raise refusal(
                f"more than one sheet holds a log: {', '.join(log.tab.name for log in filled)}",
                words("Import them one at a time, naming each with ", parameter("sheet"), "."),
            )
        headed = [log.search for log in logs]
        near_misses = [search for search in searches if search.near_miss and search not in headed]
        if filled or (logs and not near_misses):
            return (filled or logs)[0]
        nearest = (near_misses or searches or [self._search(self._reading)])[0]
        problems = [*nearest.failure().problems]
        if hidden := [tab for tab in self._tabs if tab.is_hidden and not wanted]:
            problems.append(
                Problem(
                    f"did not read {_named(hidden)}",
                    words("To read one, give ", parameter("sheet"), "."),
                )
            )
        raise Refused(*problems)

    def _log_in(self, tab: _Tab, search: HeaderSearch) -> _Log | None:
        head = islice(self._rows(tab), limits.MOST_TITLE_LINES + 2)
        rows = [_text_row(line, values, len(values), set(), set()) for line, values in head]
        for row in rows[: limits.MOST_TITLE_LINES + 1]:
            try:
                if header := search.header_in(row):
                    return _Log(tab, header, search, row is not rows[-1])
            except Refused as error:  # another sheet may yet be sound
                search.near_miss = error
                return None
            search.titles.append(row)
        return None


def _named(tabs: list[_Tab]) -> str:
    names = (f"the {'hidden ' * tab.is_hidden}sheet '{excerpt(tab.name)}'" for tab in tabs[:20])
    return " or ".join(names)


def _text_row(
    line: int, values: list[object], width: int, amounts: set[int], used: set[int]
) -> RawRow:
    cells = [
        value if type(value) is str else _text(value, place in amounts)
        for place, value in enumerate(values)
    ]
    text = ",".join(cells)
    cells = cells[:width] + [""] * (width - len(cells))
    if (
        len(text) > limits.MOST_CELL_CHARACTERS
        and max(map(len, cells)) > limits.MOST_CELL_CHARACTERS
    ):
        return line, Broken(cells, oversized_cell()), text
    if None in values and any(values[place] is None for place in used if place < len(values)):
        error = refusal(
            "a cell holds an error, or a formula with no stored value",
            "Open the workbook, mend or recalculate the cell, and save it.",
        )
        return line, Broken(cells, error), text
    return line, cells, text


def _at_midnight(value: object) -> object:
    """The parser gives midnight as a bare date, so in a sheet of times a date is midnight."""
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
        if stream.read(2) == b"PK":
            _check_archive(stream)
        bounds = map(str, (limits.MOST_WORKBOOK_MEMORY_BYTES, limits.MOST_SHEET_CELLS))
        # -P keeps this folder's modules from standing in for the standard library's.
        command = [sys.executable, "-P", unpack_workbook.__file__, *bounds]
        done = subprocess.run(command, stdin=stream, stdout=spool, stderr=subprocess.PIPE)
    ran_out = any(words in done.stderr for words in _PARSER_OUT_OF_ROOM)
    if ran_out or done.returncode == unpack_workbook.TOO_LARGE:
        raise refusal(
            f"the workbook is over the limit of {limits.MOST_SHEET_CELLS:,} cells a sheet, from A1"
            f" to the farthest, or of {limits.MOST_WORKBOOK_MEMORY_BYTES / 1e9:g} GB of memory",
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
    if any(member.filename.endswith("workbook.bin") for member in members):
        raise refusal(
            "this is an xlsb workbook, which cannot be checked for hidden or struck-out rows",
            "Open it in the spreadsheet, and use Save As to save it as xlsx.",
        )
    if not any(member.filename.endswith(_MAIN_PARTS) for member in members):
        raise refusal(
            "this is a zip file, but not a workbook", "Unpack it, or save it as xlsx or CSV."
        )
    if sum(member.file_size for member in members) > limits.MOST_WORKBOOK_BYTES:
        limit = f"{limits.MOST_WORKBOOK_BYTES // 1_000_000} MB"
        raise refusal(f"the workbook unpacks to over the limit of {limit}", _SPLIT_IT)


def _damaged() -> Refused:
    return refusal(
        "the workbook is damaged or cut off, or is locked with a password",
        "Get the whole file, or save it again with no password.",
    )
