"""A play log or count sheet on disk or standard input, in any form."""

from collections import deque
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import replace
from datetime import datetime, timedelta
from itertools import chain, islice
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple, Self

from domain.calendar import BEGINNING, add_days
from domain.entries.entries import Source
from domain.house.house import House
from domain.problems import Refused, refusal
from ledger.files.csv_cells import unescaped
from ledger.files.decoding import encoding_of
from ledger.files.writing import file_error
from ledger.reading.cells import RawRow, RawRows
from ledger.reading.options import Reading, ReadOptions
from ledger.reading.sheets.header import HeaderSearch, Opened
from ledger.reading.sheets.kinds import reader_for
from ledger.reading.sheets.marks import Marks
from ledger.reading.sheets.order import first_time
from ledger.reading.sheets.sheet import Read, Sheet
from ledger.reading.sources.content import WORKBOOK_STARTS, Content, source_name
from ledger.reading.sources.lines import Lines
from ledger.reading.sources.text import open_text

if TYPE_CHECKING:
    from ledger.reading.sources.workbook import Workbook

_LONGEST_HAND = timedelta(hours=12)


def open_sheet(
    opened: Opened, reading: Reading, reread: Callable[[], RawRows] | None = None
) -> tuple[Sheet, RawRows]:
    rows = map(_unescaped, opened.rows) if opened.header.is_of_rejects else opened.rows
    if opened.header.unread or reading.settings.marks:
        rows = Marks(reading).checked_rows(opened.header, rows)
    return Sheet(opened.header, reading, reread, opened.separator), rows


def _unescaped(row: RawRow) -> RawRow:
    _, cells, _ = row
    cells[:] = [unescaped(cell) for cell in cells]
    return row


@contextmanager
def naming_file(name: str) -> Iterator[None]:
    """Gives the file's name to whatever goes wrong inside."""
    try:
        yield
    except Refused as error:
        raise Refused(*(replace(p, file=p.file or name) for p in error.problems)) from None
    except OSError as error:
        raise file_error(error, name) from error


class _TextFile:
    def __init__(self, content: Content, reading: Reading, search: type[HeaderSearch]) -> None:
        self._content, self._reading, self._search = content, reading, search
        self._encoding = reading.options.encoding or encoding_of(content.start())

    def has_several_logs(self) -> bool:
        return False

    def open(self, reports_progress: bool) -> Opened:
        chunks = self._content.chunks(reports_progress=reports_progress)
        lines = Lines(chunks, self._reading, self._encoding)
        opened = open_text(lines, self._search(self._reading))
        if opened is None:
            raise refusal("the file is empty", "Give the whole file, with its header.")
        return opened


def row_source(
    content: Content,
    reading: Reading,
    cleanup: ExitStack,
    search: type[HeaderSearch] = HeaderSearch,
) -> "_TextFile | Workbook":
    """`search` finds the header, and so says what kind of sheet is wanted."""
    if not next(content.chunks(), b"").startswith(WORKBOOK_STARTS):
        return _TextFile(content, reading, search)
    from ledger.reading.sources.workbook import Workbook

    return Workbook(content, reading, cleanup, search)


class CutRow(NamedTuple):
    line: int
    day: str  # the earliest gaming day that its entry could belong to


def _earliest_day(sheet: Sheet, named: dict[str, str], line: int) -> str:
    with suppress(Refused):
        if "day" in named:
            day = sheet.times.read_day(named["day"])
            return add_days(day, -1) if "count_time" in named else day
        if "time" in named:
            at = datetime.fromisoformat(sheet.stored_time(named, line))
            began = at - _LONGEST_HAND if named.get("hand") or not named["action"] else at
            return sheet.house.casino.calendar.gaming_day(began)
    return BEGINNING


class RefusedFile(Refused):
    """A file that is wrong as a whole, though an earlier release may have booked it."""

    source: Source | None = None  # None where only a sheet of it may have been booked


class InputFile:
    """Opening a file reads its header, and refuses the file if it is wrong as a whole."""

    def __init__(self, path: Path | str, house: House, options: ReadOptions) -> None:
        with ExitStack() as cleanup:
            with naming_file(source_name(path)):
                self._content = Content(path, cleanup)
            self.source = Source(source_name(path), self._content.sha256)
            self._reading = Reading(self.source, house, options)
            self.notices, self.size_bytes = self._reading.notices, self._content.size_bytes
            self.is_one_of_several_sheets = False  # if so, a line number does not name one row
            self.has_row_waiting = False  # known once its entries have been read
            try:
                with naming_file(self.source.name):
                    self._read_head(cleanup)
            except Refused as error:
                refused = RefusedFile(*error.problems)
                refused.source = (
                    None if self.is_one_of_several_sheets or options.sheet else self.source
                )
                raise refused from None
            self._cleanup = cleanup.pop_all()

    def _read_head(self, cleanup: ExitStack) -> None:
        source = row_source(self._content, self._reading, cleanup)
        self.is_one_of_several_sheets, self._open = source.has_several_logs(), source.open
        sheet, rows = self._sheet()
        if not (head := [*islice(rows, 1)]):
            self.notices.add("found a header, and no rows")
        self.header, self.first_time = sheet.header, first_time(sheet, chain(head, rows))

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._cleanup.close()

    @property
    def bytes_read(self) -> int:
        return self._content.position

    def entries(self) -> Iterator[Read]:
        with naming_file(self.source.name):
            sheet, rows = self._sheet(reports_progress=True)
            places = sheet.header.places.keys()
            if "date" in places and not (sheet.header.zone or places & {"zone", "time_zone"}):
                rows = sheet.dating.joined_where_plain(rows)
            reader = reader_for(sheet)
            if self._reading.options.last_row_waits and (cut := self.cut_row()):
                self.has_row_waiting = True
                # Any hand that is still open waits with that row.
                yield from reader.read(row for row in rows if row[0] < cut.line)
            else:
                yield from reader.read(rows)
                yield from reader.unfinished()
        self._content.position = self.size_bytes

    def cut_row(self) -> CutRow | None:
        """The last row, if the file may have been cut off inside it."""
        if self._content.is_gzip or self._content.ends_with_line_break():
            return None
        sheet, rows = self._sheet()
        for line, cells, text in deque(rows, maxlen=1) if sheet.separator else ():
            if type(cells) is not list and sheet.may_be_cut(cells, text):
                return CutRow(line, _earliest_day(sheet, sheet.named_cells(cells, line), line))
        return None

    def _sheet(self, reports_progress: bool = False) -> tuple[Sheet, RawRows]:
        return open_sheet(self._open(reports_progress), self._reading, lambda: self._sheet()[1])
