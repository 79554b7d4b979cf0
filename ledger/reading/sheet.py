"""One file's rows, with what it takes to read their cells."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace

from domain.entries import Source
from domain.house import House
from domain.problems import Problem, Refused, refusal
from ledger.reading.amounts import AmountReader, shows_cents
from ledger.reading.cells import Broken, Memo, RawRows, Unended, excerpt, printable
from ledger.reading.clock import Clock, TimedRow
from ledger.reading.header import Header, Kind
from ledger.reading.options import ReadOptions
from ledger.reading.times import TimeReader, join_date_and_time

_MOST_NOTICES = 30
_MOST_LINE_SHOWN = 300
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
    kind: Kind = "play"
    lines: Sequence[int] = ()  # of the rows, where there are several


class Notices(list[str]):
    """What was assumed about a file, each thing once."""

    def add(self, notice: str) -> None:
        notice = printable(notice)
        if notice not in self and len(self) < _MOST_NOTICES:
            self.append(notice)


def located(error: Refused, file: str, line: int | None = None, text: str = "") -> list[Problem]:
    """The error's problems, with their place wherever they lack one."""
    shown = excerpt(text, _MOST_LINE_SHOWN) or None
    return [
        replace(problem, file=file, line=problem.line or line, text=problem.text or shown)
        for problem in error.problems
    ]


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
        source: Source,
        house: House,
        options: ReadOptions,
        notices: Notices,
        reread: Callable[[], RawRows] | None = None,
        separator: str = "",
    ) -> None:
        self.header = header
        self.source = source
        self.house = house
        self.notice = notices.add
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

    def problems(self, error: Refused, line: int, text: str) -> list[Problem]:
        return located(error, self.source.name, line, text)

    def is_filler(self, cells: list[str]) -> bool:
        if isinstance(cells, Broken):
            return False
        return not "".join(cells).strip() or self.header.is_repeated_by(cells)

    def named_cells(self, cells: list[str]) -> dict[str, str]:
        named = self.header.cells_by_column(cells)
        if "date" in named:
            named["time"] = join_date_and_time(named.pop("date"), named["time"])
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
                if self.header.kind == "count":
                    is_suspect = _THOUSANDS.fullmatch(after)
                else:
                    is_suspect = _THOUSANDS_AND_CENTS.fullmatch(after)
                if is_suspect or (is_long and _AFTER_COMMA.fullmatch(after)):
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
        columns = [c for c, p in self.header.places.items() if p in self.header.amount_places]
        return (row[name] for _, row in self._all_rows() for name in columns if row[name])

    def _all_dates(self) -> Iterable[str]:
        column = "time" if self.header.kind == "play" else "day"
        return (row[column] for _, row in self._all_rows())

    def _all_times(self) -> Iterable[TimedRow]:
        return ((line, row["time"], row["table"]) for line, row in self._all_rows())
