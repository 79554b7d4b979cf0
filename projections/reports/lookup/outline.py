"""What a ledger holds, by name, and how far its days have come. It has no figure in it."""

from collections.abc import Mapping
from dataclasses import dataclass
from datetime import datetime
from itertools import islice

from domain.calendar import Period
from domain.events import Member
from domain.house.staff import STAFF, staff_before
from projections.books import Books
from projections.models.days import days_with_entries, first_open_day
from projections.models.queries.moments import time_of
from projections.models.queries.searching import last_day_with_entries
from projections.models.requests import waiting_requests

MOST_OPEN_DAYS = 14


@dataclass(frozen=True, slots=True)
class Outline:
    casino: str
    position: int
    recorded_at: str | None  # when that position was booked, on the casino's clock
    today: str  # the gaming day that is under way
    first_open_day: str
    open_days: tuple[str, ...]  # the earliest that have entries, at most MOST_OPEN_DAYS of them
    last_day: str | None  # the latest that has entries, up to today
    tables: tuple[str, ...]
    cages: tuple[str, ...]
    funds: tuple[str, ...]  # the shared funds, and the tables that have a jackpot of their own
    staff: Mapping[str, Member]
    waiting_requests: int

    def holder_of(self, public_key: str) -> str | None:
        """The member of staff whose key this is."""
        return next((name for name, each in self.staff.items() if each.key == public_key), None)


def outline(books: Books, today: str) -> Outline:
    house, first_open = books.house, first_open_day(books.db)
    recorded_at = time_of(books.db, books.position)
    return Outline(
        casino=house.casino.name,
        position=books.position,
        recorded_at=recorded_at
        and house.casino.calendar.local_text(datetime.fromisoformat(recorded_at)),
        today=today,
        first_open_day=first_open,
        open_days=tuple(islice(days_with_entries(books.db, Period(first_open)), MOST_OPEN_DAYS)),
        last_day=last_day_with_entries(books.db, min(today, books.last_day)),
        tables=tuple(table.name for _, table in sorted(house.tables.items())),
        cages=tuple(house.cages),
        funds=tuple(fund.name for fund in house.all_funds()),
        staff=staff_before(books.history(STAFF), books.position + 1),
        waiting_requests=len(waiting_requests(books.db)),
    )
