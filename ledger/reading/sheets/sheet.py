"""One file's rows, and the readers for each kind of cell in them."""

import re
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import Any, ClassVar

from domain.entries.columns import BESIDE_TIME, CellKind
from domain.entries.entries import Entry, Source
from domain.ids import id_key
from domain.problems import Problem, Refused, refusal
from domain.spelling import plain_id
from ledger.reading.cells import Broken, LeftOut, Memo, RawRows, Unended, clean_cells, read_note
from ledger.reading.layout import REJECTS_ONLY, Header, Layout
from ledger.reading.options import Reading
from ledger.reading.sheets.margins import Margins, may_be_margin
from ledger.reading.values.actions import read_action
from ledger.reading.values.amounts import AmountReader, shows_cents, split_sign
from ledger.reading.values.cards import CARDS
from ledger.reading.values.clock import CasinoClock, TimedRow
from ledger.reading.values.dating import Dating, as_written
from ledger.reading.values.ids import IDS, PLAYERS, read_id, read_ref
from ledger.reading.values.times import TimeReader, has_only_time_of_day

_BEFORE_COMMA = re.compile(r"\s*\$?[0-9]{1,3}")
_AFTER_COMMA = re.compile(r"[0-9]{3}(?:\.[0-9]+)?|[0-9]{2}")
_THOUSANDS = re.compile(r"0[0-9]{2}(?:\.[0-9]+)?")  # no cell of its own starts like this
_THOUSANDS_AND_CENTS = re.compile(r"[0-9]{3}\.[0-9]{2}")
_GUARDED = re.compile(r"""="([^"]*)"|'([$0-9].*)""")  # as an export keeps a cell as text
_NOTHING = re.compile(r"(?i)\s*(?:null|\\n|[-\u2013\u2014]+|n/a)\s*")


@dataclass(frozen=True, slots=True)
class Rejected:
    """A hand, slip or count that could not be read."""

    problems: list[Problem]
    rows: list[dict[str, str]]  # by our column names; cells that could be read are normalised
    kind: str  # the name of its sheet's layout
    lines: Sequence[int]  # of those rows
    source: Source


Values = dict[str, Any]  # of a row's cells, by column
Read = Entry | Rejected


def unguarded(cell: str) -> str:
    """A cell without the marks by which an export keeps it as text, as in ="007"."""
    guarded = _GUARDED.fullmatch(cell)
    return guarded[1] or guarded[2] or "" if guarded else cell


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
        self.header, self.separator = header, separator
        self.source, self.house, self.problems = reading.source, reading.house, reading.problems
        self.notice = reading.notices.add
        options, house = reading.options, reading.house
        self.settings = reading.settings
        self.margins = Margins(header, reading, reread, self._read_figure)
        self._reread = reread
        self._met_short_row = False
        # We wrote a rejects file's clean amounts ourselves, so they cannot show the decimal mark
        # of the amounts that were refused.
        self._amount_reader = AmountReader(
            options.decimal_mark, self.notice, self._all_amounts(), not header.is_of_rejects
        )
        self.amounts = Memo(self._amount_reader.read)
        order = options.date_order or house.casino.date_order
        self.times = TimeReader(order, self.notice, self._all_dates)
        calendar = house.casino.calendar
        self.clock = CasinoClock(
            calendar, self.times, self.notice, self._all_times() if reread else None
        )
        self.dates = dates = options.dates or house.casino.dates
        rows = self._all_named() if reread else None
        self.dating = Dating(header, calendar, self.times, dates, self.notice, rows)
        self._is_dated_above = bool({"day", "gaming_date"} & header.stated.keys()) and not (
            header.places.keys() & {"date", "gaming_date"}
        )
        beside = (column.name in header.places for column in BESIDE_TIME)
        self._time_stands_alone = not (header.zone or any(beside) or self._is_dated_above)
        self.actions = Memo(lambda text: read_action(text, self.settings.actions))
        self.tables = Memo(self._table_name)
        unvalued = {*REJECTS_ONLY, *(column.name for column in BESIDE_TIME)}
        self._columns = [column for column in header.layout.columns if column.name not in unvalued]
        self._unguarded = [*header.holding("time", "day", "action", "amount", "cards")]
        self._unguarded += header.places.keys() & {"shift", "tender"}
        self._readers: dict[CellKind, Callable[[str], Any]] = {
            "day": self.times.read_day,
            "table": self.tables.read,
            "id": IDS.read,
            "ref": read_ref,
            "player": PLAYERS.read,
            "action": self.actions.read,
            "amount": self.read_amount,
            "cards": lambda text: "" if not text or _NOTHING.fullmatch(text) else CARDS.read(text),
            "text": read_note,
        }

    def read_cells(self, named: dict[str, str], line: int) -> tuple[Values, list[Refused]]:
        """The value of each cell that can be read, and why the others cannot."""
        values: Values = {}
        errors = []
        for column in self._columns:
            name = column.name
            try:
                if column.holds == "time":
                    values[name] = self.stored_time(named, line)
                elif column.is_signed:
                    values[name] = self._read_signed(named.get(name, ""))
                else:
                    values[name] = self._readers[column.holds](named.get(name, ""))
            except Refused as error:
                errors.append(error)
        return values, errors

    def read_amount(self, text: str) -> int | None:
        return None if text in ("NULL", "\\N") else self.amounts.read(text)

    def _read_signed(self, text: str) -> int | None:
        sign, amount = split_sign(text)
        return (cents := self.read_amount(amount)) and sign * cents

    def _read_figure(self, text: str) -> int | None:
        return self._read_signed(unguarded(text))

    def stored_time(self, named: dict[str, str], line: int) -> str:
        return self.clock.stored_time(self._time_text(named), named.get("table", ""), line)

    def _time_text(self, named: dict[str, str]) -> str:
        return named.get("time", "") if self._time_stands_alone else self.dating.text_of(named)

    def has_offset(self, named: dict[str, str]) -> bool:
        """Whether the row's time names an instant, and not what the casino's clocks showed."""
        with suppress(Refused):
            return self.times.read(self._time_text(named)).moment.tzinfo is not None
        return False

    def kept(self, named: dict[str, str], values: Values) -> dict[str, str]:
        """A bad row for the rejects file: what could be read in its clean form, the rest as is."""
        unread = {"time": self.dating.unread(named)} if "time" in named else {}
        return named | unread | clean_cells(values)

    def _table_name(self, text: str) -> str:
        name = read_id(text)
        if not name:
            return ""
        if id_key(text) in self.house.tables:
            return self.house.table(text).name
        if self.house.is_shared_fund(name):
            if "day" not in self.header.layout.by_name:
                cause = f"{name} is a jackpot fund, and not a table"
                raise refusal(cause, "Name the table at which it happened.")
            return self.house.fund(name).name
        if id_key(name) == self.house.cage("").name or _NOTHING.fullmatch(name):
            return ""
        if self.house.is_cage(name):
            raise refusal(
                f"{name} is a cage, and not a table", "Put its name in the column `cage`."
            )
        alike = (key for key in self.house.tables if id_key(plain_id(key)) == id_key(name))
        return self.house.table(next(alike, name)).name

    def is_filler(self, cells: list[str]) -> bool:
        if type(cells) is Broken:
            return False
        return (
            isinstance(cells, LeftOut)
            or not "".join(cells).strip()
            or self.header.is_repeated_by(cells)
        )

    def named_cells(self, cells: list[str], line: int) -> dict[str, str]:
        named = self.header.cells_by_column(cells)
        joined = "".join(cells)
        for column in self._unguarded if "=" in joined or "'" in joined else ():
            named[column] = unguarded(named[column])
        if "day" in self.header.layout.by_name:
            return self._with_count_headings(named, line)
        if self._is_dated_above and has_only_time_of_day(named["time"]):
            stated = self.margins.stated_at(line)
            named |= (
                {"gaming_date": stated["gaming_date"]}
                if "gaming_date" in stated
                else {"date": stated.get("day", "")}
            )
        return named

    def _with_count_headings(self, named: dict[str, str], line: int) -> dict[str, str]:
        stated = self.margins.stated_at(line)
        if not self.house.is_cage(stated.get("cage", "")):
            stated.pop("cage", None)  # a title may name a window that is no cage of its own
        named |= self.header.lacked_of(stated)
        if named.get("gaming_date"):
            named["day"] = named["gaming_date"]
        return named

    def flaw(self, cells: list[str]) -> Refused | None:
        """Why a row cannot be trusted: its cells have shifted, it is cut off, or it is in doubt."""
        if isinstance(cells, Broken):
            return cells.error
        width = len(self.header.names)
        if self._has_split_amount(cells) or "".join(cells[width:]).strip():
            cause = f"the row has {len(cells)} cells where the header has {width}"
            return refusal(
                cause if len(cells) > width else "a comma seems to split an amount in two",
                'Put quotes around any cell that holds the separator, such as "1,000.00".',
            )
        is_short = len(cells) < width
        if (is_short or isinstance(cells, Unended)) and self._seems_cut(cells, is_short):
            return cut_line()
        if is_short:
            self._met_short_row = True
            self.notice("read the missing cells at the end of short rows as empty")
        elif isinstance(cells, Unended) and cells[-1]:
            self.notice("the last line has no line break; took it to be whole")
        return None

    def may_be_cut(self, cells: list[str], text: str) -> bool:
        """Whether a row with no line break could be the start of a longer one."""
        if self.is_filler(cells) or self.margins.is_margin(cells):
            return False
        last = len(cells) - 1
        has_cents = last in self.header.amount_places and shows_cents(cells[last])
        return last + 1 < len(self.header.names) or not (has_cents or text.endswith('"'))

    def _has_split_amount(self, cells: list[str]) -> bool:
        if self.separator != ",":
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
        # The line ends in an amount with no cents. If every other amount has cents, it was cut.
        others = [cells[place] for place in places if place < last and cells[place].strip()]
        return not self._amount_reader.met_amount_without_cents and all(map(shows_cents, others))

    def all_rows(self) -> Iterator[tuple[int, dict[str, str]]]:
        """Every row from the top. A feed cannot be read twice, and gives no rows."""
        for line, cells, text in self._reread() if self._reread else ():
            if type(cells) not in (Broken, LeftOut) and not (
                may_be_margin(text) and self.margins.is_margin(cells)
            ):
                yield line, self.named_cells(cells, line)

    def _all_named(self) -> Iterable[dict[str, str]]:
        yield from (row for _, row in self.all_rows())

    def _all_amounts(self) -> Iterable[str]:
        columns = self.header.holding("amount")
        for _, cells, _ in self._reread() if self._reread and self.header.parts else ():
            yield from (text for _, text in self.header.parts_of(cells) if text)
        yield from (row[name] for row in self._all_named() for name in columns if row[name])

    def _all_dates(self) -> Iterable[str]:
        yield from (row["day"] if "day" in row else as_written(row) for row in self._all_named())

    def _all_times(self) -> Iterable[TimedRow]:
        for line, row in self.all_rows():
            with suppress(Refused):  # reported when the row is read
                yield line, self._time_text(row), row.get("table", "")


class SheetReader(ABC):
    """A kind of sheet: its columns, how rows become entries, and how entries become rows."""

    layout: ClassVar[Layout]
    entry_types: ClassVar[tuple[type, ...]]

    def __init__(self, sheet: Sheet) -> None:
        self.sheet = sheet

    @abstractmethod
    def read(self, rows: RawRows) -> Iterator[Read]: ...

    def unfinished(self) -> Iterator[Rejected]:
        """What is left over when the rows run out."""
        return iter(())

    @staticmethod
    @abstractmethod
    def values_of(entry: Any) -> list[Values]:
        """An entry's rows, by column, for a rejects file."""
