"""The options that settle a file which reads two ways, and the notes on what was assumed."""

import io
from dataclasses import dataclass, field, replace
from datetime import UTC, datetime

from domain.entries.entries import Source
from domain.house.casino import Casino
from domain.house.house import House
from domain.problems import Problem, Refused, one_of, refusal
from domain.steps import Words
from ledger.reading.cells import excerpt, printable

_MOST_NOTICES = 30
_MOST_LINE_SHOWN = 300


@dataclass(frozen=True, slots=True)
class ReadOptions:
    decimal_mark: str | None = None  # "." or ","; settles 1.000 and 1,000
    date_order: str | None = None  # "mdy", "dmy" or "ymd"; overrides the house file's
    encoding: str | None = None  # for text that is not UTF-8, UTF-16 or Windows-1252
    sheet: str | None = None  # for a workbook with more than one log
    dates: str | None = None  # "gaming" or "calendar": what a date column beside the time holds
    hidden_rows: str | None = None  # "skip" or "book"; without it, a workbook's are refused
    struck_out_rows: str | None = None  # likewise
    # These two say nothing of how rows are read, so they are left out of comparisons.
    misread_rows: str | None = field(default=None, compare=False)  # "skip" or "book"
    last_row_waits: bool = field(default=False, compare=False)  # if it may be cut off

    def __post_init__(self) -> None:
        if self.decimal_mark not in (None, ".", ","):
            raise refusal(f"'{self.decimal_mark}' is not a decimal mark", "Give '.' or ','.")
        if self.date_order not in (None, "mdy", "dmy", "ymd"):
            raise refusal(f"'{self.date_order}' is not a date order", "Give mdy, dmy or ymd.")
        if self.dates not in (None, "gaming", "calendar"):
            raise refusal(f"'{self.dates}' is not a kind of date", "Give gaming or calendar.")
        for choice in filter(None, (self.hidden_rows, self.struck_out_rows, self.misread_rows)):
            one_of(choice, ("skip", "book"))
        if self.encoding is not None:
            try:
                io.TextIOWrapper(io.BytesIO(), self.encoding)  # refuses codecs such as base64
            except (LookupError, ValueError):
                raise refusal(
                    f"unknown encoding {self.encoding}", "Give a name such as utf-8 or cp1250."
                ) from None


class Notices(list[str]):
    """What was assumed about a file, each thing once."""

    def add(self, notice: str) -> None:
        notice = notice if isinstance(notice, Words) else printable(notice)
        if notice not in self and len(self) < _MOST_NOTICES:
            self.append(notice)


@dataclass(frozen=True, slots=True)
class Reading:
    """One file, read for one casino."""

    source: Source
    house: House
    options: ReadOptions
    notices: Notices = field(default_factory=Notices)

    @property
    def settings(self) -> Casino:
        """The settings in force today, since a new mapping or mark may not have begun yet."""
        calendar = self.house.casino.calendar
        return self.house.casino_on(calendar.gaming_day(datetime.now(UTC)))

    @property
    def shift_names(self) -> list[str]:
        return [name for change in self.house.shift_changes for name in change.shifts]

    def problems(self, error: Refused, line: int | None = None, text: str = "") -> list[Problem]:
        """The error's problems, with their place wherever they lack one."""
        shown = excerpt(text, _MOST_LINE_SHOWN) or None
        return [
            replace(p, file=self.source.name, line=p.line or line, text=p.text or shown)
            for p in error.problems
        ]

    def located(self, error: Refused, line: int | None = None, text: str = "") -> Refused:
        return Refused(*self.problems(error, line, text))
