"""One thing that needs a person, and the view of the books from which such things are found."""

import re
from base64 import b32encode
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from functools import cache, cached_property, partial
from hashlib import sha256
from pkgutil import resolve_name
from typing import NamedTuple

from domain.calendar import Period, parse_day
from domain.house.staff import STAFF, staff_before
from domain.problems import Refused
from projections.books import Books
from projections.facts.checks import Check, day_checks
from projections.facts.stray_days import runs_of_days
from projections.models.days import active_days, first_open_day

_ID = re.compile(r"([0-9]{8})-(?:([0-9]{8})|[A-Z][A-Z2-7]{7})")


class Item(NamedTuple):
    id: str
    day: str
    table: str | None
    cents: int | None
    detail: str
    advice: str = ""  # how it can be put right, where that takes more than a command
    next: Sequence[str] = ()  # the words of the command to run; by default, to accept it
    last_day: str | None = None  # of a run of days
    kind: str = ""  # given by the registry
    is_close_request: bool = False

    @property
    def told(self) -> str:
        return f"{' at '.join(filter(None, (self.day, self.table)))}: {self.detail}"

    def concerns(self, table: str | None) -> bool:
        return table is None or self.table in (None, table)


def item_id(letter: str, day: str, *seen: object) -> str:
    """Such as 20260301-VK7QX2MA. It covers the figures, so an acceptance lapses if they change."""
    code = b32encode(sha256("\0".join(map(str, (day, *seen))).encode()).digest())
    return f"{day.replace('-', '')}-{letter}{code[:7].decode()}"


def run_id(run: Period) -> str:
    return f"{run.first}/{run.last}".replace("-", "").replace("/", "-")


def days_of_id(name: str) -> Period | None:
    """The period whose status holds the row with this id, if it is one of those above."""
    with suppress(Refused):
        if parts := _ID.fullmatch(name):
            if "-W" in name:  # a late win is on the worklist of the day that it was posted on
                return Period(parse_day(parts[1]))
            return Period.of(first=parse_day(parts[1]), last=parse_day(parts[2] or parts[1]))
    return None


class Survey:
    """A period of the books on some gaming day, with what several kinds need worked out once."""

    def __init__(self, books: Books, period: Period, today: str) -> None:
        self.books = books
        self.db = books.db
        self.period = period
        self.today = today
        self.first_open_day = first_open_day(books.db)
        self.checks: Callable[[str], list[Check]] = cache(partial(day_checks, books))

    def covers(self, *days: str) -> bool:
        """A prior-period item belongs to its own day, and to the day that it was posted on."""
        return any(map(self.period.holds, days))

    @cached_property
    def open_days(self) -> list[str]:
        """Those that have anything."""
        first = max(self.period.first, self.first_open_day)
        return active_days(self.db, Period(first, self.period.last))

    @cached_property
    def has_staff(self) -> bool:
        return bool(staff_before(self.books.history(STAFF), self.books.position + 1))

    @cached_property
    def runs(self) -> tuple[list[Period], list[Period]]:
        """The ledger's runs of real play, and its stray ones."""
        return runs_of_days(self.db, self.books.last_day)


class Kind(NamedTuple):
    name: str
    where: str  # module:function, in this package
    one: str  # as a summary counts it
    many: str
    is_signed_by_close: bool = False  # whether a close that accepts variances answers for it

    def find(self, survey: Survey) -> Iterable[Item]:
        items: Iterable[Item] = resolve_name(f"{__package__}.{self.where}")(survey)
        return items
