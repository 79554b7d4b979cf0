"""One file's rows, with what it takes to read their cells."""

import re
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any, ClassVar

from domain.entries import Entry
from domain.problems import Problem, Refused, refusal
from ledger.reading.actions import read_action
from ledger.reading.amounts import AmountReader, shows_cents
from ledger.reading.cards import read_cards
from ledger.reading.cells import (
    Broken,
    Memo,
    RawRows,
    Unended,
    clean_cells,
    read_id,
    read_note,
    read_player,
)
from ledger.reading.clock import Clock, TimedRow
from ledger.reading.layout import REJECTS_ONLY, Header, Holding, Layout
from ledger.reading.options import Reading
from ledger.reading.times import TimeReader, join_date_and_time

# These read alike in every file, so that a feed's many small calls share them.
IDS, PLAYERS, CARDS = Memo(read_id), Memo(read_player), Memo(read_cards)
_BEFORE_COMMA = re.compile(r"\s*\$?[0-9]{1,3}")
_AFTER_COMMA = re.compile(r"[0-9]{3}(?:\.[0-9]+)?|[0-9]{2}")
_THOUSANDS = re.compile(r"0[0-9]{2}(?:\.[0-9]+)?")  # no cell of its own starts like this
_THOUSANDS_AND_CENTS = re.compile(r"[0-9]{3}\.[0-9]{2}")
_TOTALS = re.compile(r"\s*(?:grand |sub-?)?(?:totals?|sum)\b", re.IGNORECASE)


@dataclass(frozen=True, slots=True)
class Rejected:
    """A hand, slip or count that could not be read."""

    problems: list[Problem]
    rows: list[dict[str, str]]  # by our column names; cells that could be read are normalised
    kind: str  # the name of its sheet's layout
    lines: Sequence[int] = ()  # of the rows, where there are several


def cut_line() -> Refused:
    return refusal(
        "the line seems to be cut off",
        "Get the whole file. If the line is whole, give it all its cells and a line break.",
    )


class Sheet:
    """`reread` gives the rows again from the top, for cells that only other rows can settle."""

    def __init__(
        self,
        header: Header,
        reading: Reading,
        reread: Callable[[], RawRows] | None = None,
        separator: str = "",
    ) -> None:
        self.header = header
        self.source, self.house, self.problems = reading.source, reading.house, reading.problems
        self.notice = reading.notices.add
        options, house = reading.options, reading.house
        self._reread = reread
        self._splits_amounts = separator == ","
        self._met_short_row = False
        self._amount_reader = AmountReader(
            options.decimal_mark, self.notice, self._all_amounts if reread else None
        )
        # Rejects are written with points, which says nothing of the amounts that were refused.
        self._amount_reader.trusts_file = not header.is_of_rejects
        self.amounts = Memo(self._amount_reader.read)
        order = options.date_order or house.casino.date_order
        self.times = TimeReader(order, self.notice, self._all_dates if reread else None)
        calendar = house.casino.calendar
        self.clock = Clock(calendar, self.times, self.notice, self._all_times if reread else None)
        self.actions = Memo(lambda text: read_action(text, house.casino.actions))
        self.tables = Memo(lambda text: house.table(name).name if (name := read_id(text)) else "")
        readers: dict[Holding, Callable[[str], Any]] = {
            "day": self.times.read_day,
            "table": self.tables.read,
            "id": IDS.read,
            "player": PLAYERS.read,
            "action": self.actions.read,
            "amount": self.amounts.read,
            "cards": CARDS.read,
            "text": read_note,
        }
        self._readers = [
            (column.name, readers.get(column.holds))
            for column in header.layout.columns
            if column.name not in ("date", *REJECTS_ONLY)
        ]

    def read_cells(self, named: dict[str, str], line: int) -> tuple[dict[str, Any], list[Refused]]:
        """The value of each cell that can be read, and why the others cannot."""
        values: dict[str, Any] = {}
        errors = []
        for column, read in self._readers:
            text = named.get(column, "")
            try:
                if read:
                    values[column] = read(text)
                elif text or column == "time":
                    values[column] = self.clock.stored_time(text, named.get("table", ""), line)
                else:
                    values[column] = ""
            except Refused as error:
                errors.append(error)
        return values, errors

    def is_filler(self, cells: list[str]) -> bool:
        if isinstance(cells, Broken):
            return False
        return not "".join(cells).strip() or self.header.is_repeated_by(cells)

    def named_cells(self, cells: list[str]) -> dict[str, str]:
        named = self.header.cells_by_column(cells)
        if day := named.pop("date", ""):
            named["time"] = join_date_and_time(day, named["time"])
        return named

    def check_shape(self, cells: list[str]) -> None:
        """Refuses a row whose cells may not be under their own headings, or not be whole."""
        if isinstance(cells, Broken):
            raise cells.error
        width = len(self.header.names)
        if self._has_split_amount(cells) or "".join(cells[width:]).strip():
            cause = f"the row has {len(cells)} cells where the header has {width}"
            raise refusal(
                cause if len(cells) > width else "a comma seems to split an amount in two",
                'Put quotes around any cell that holds the separator, such as "1,000.00".',
            )
        is_short = len(cells) < width
        if (is_short or isinstance(cells, Unended)) and self._seems_cut(cells, is_short):
            raise cut_line()
        if is_short:
            self._met_short_row = True
            self.notice("read the missing cells at the end of short rows as empty")
        elif isinstance(cells, Unended) and cells[-1]:
            self.notice("the last line has no line break; took it to be whole")

    def totals_error(self, cells: list[str]) -> Refused | None:
        """For a row that failed: a plainer cause, if it is a line of totals."""
        if _TOTALS.match(next((cell for cell in cells if cell.strip()), "")):
            return refusal("this is a totals row, not an entry", "Delete the row.")
        return None

    def _has_split_amount(self, cells: list[str]) -> bool:
        if not self._splits_amounts:
            return False
        is_long = len(cells) > len(self.header.names)
        for place in self.header.amount_places:
            if place + 1 < len(cells) and _BEFORE_COMMA.fullmatch(cells[place]):
                after = cells[place + 1]
                suspect = _THOUSANDS_AND_CENTS if "action" in self.header.places else _THOUSANDS
                if suspect.fullmatch(after) or (is_long and _AFTER_COMMA.fullmatch(after)):
                    return True
        return False

    def _seems_cut(self, cells: list[str], is_short: bool) -> bool:
        if is_short and isinstance(cells, Unended) and not self._met_short_row:
            return True
        last, places = len(cells) - 1, self.header.amount_places
        if last not in places or not cells[last].strip() or shows_cents(cells[last]):
            return False
        # An amount without cents ends the line. That is believable only where others lack them.
        others = [cells[place] for place in places if place < last and cells[place].strip()]
        return not self._amount_reader.met_amount_without_cents and all(map(shows_cents, others))

    def _all_rows(self) -> Iterator[tuple[int, dict[str, str]]]:
        for line, cells, _ in self._reread() if self._reread else ():
            if not isinstance(cells, Broken) and not self.totals_error(cells):
                yield line, self.named_cells(cells)

    def _all_amounts(self) -> Iterable[str]:
        columns = self.header.holding("amount")
        return (row[name] for _, row in self._all_rows() for name in columns if row[name])

    def _all_dates(self) -> Iterable[str]:
        column = "day" if "day" in self.header.places else "time"
        return (row[column] for _, row in self._all_rows())

    def _all_times(self) -> Iterable[TimedRow]:
        return ((line, row.get("time", ""), row.get("table", "")) for line, row in self._all_rows())


class SheetReader(ABC):
    """A kind of sheet: its columns, how rows become entries, and how entries become rows."""

    layout: ClassVar[Layout]
    entry_types: ClassVar[tuple[type, ...]]
    has_template: ClassVar[bool] = True

    def __init__(self, sheet: Sheet) -> None:
        self.sheet = sheet

    @abstractmethod
    def read(self, rows: RawRows) -> Iterator[Entry | Rejected]: ...

    def unfinished(self) -> Iterator[Rejected]:
        """What is left over when the rows run out."""
        return iter(())

    @staticmethod
    @abstractmethod
    def values_of(entry: Any) -> list[dict[str, Any]]:
        """An entry's rows, by column, for a rejects file."""


class RowReader(SheetReader):
    """A sheet on which each row is an entry."""

    @abstractmethod
    def entry(self, values: dict[str, Any], line: int) -> Entry | None:
        """From every column's value. None if the row holds nothing to book."""

    def read(self, rows: RawRows) -> Iterator[Entry | Rejected]:
        for line, cells, text in rows:
            if self.sheet.is_filler(cells):
                continue
            if entry := self._read_row(line, cells, text):
                yield entry
            else:
                self.sheet.notice("skipped rows in which nothing was counted")

    def _read_row(self, line: int, cells: list[str], text: str) -> Entry | Rejected | None:
        sheet, named = self.sheet, self.sheet.named_cells(cells)
        # Until its cells can be trusted, so that only mending can bring the row back.
        kept = {"day": named.get("day", ""), "note": text}
        try:
            sheet.check_shape(cells)
            values, errors = sheet.read_cells(named, line)
            kept = named | clean_cells(values)
            if not errors:
                return self.entry(values, line)
        except Refused as error:
            errors = [error]
        errors = [totals] if (totals := sheet.totals_error(cells)) else errors
        problems = [problem for error in errors for problem in sheet.problems(error, line, text)]
        return Rejected(problems, [kept], self.layout.name)
