"""The auditor's searches of the register: listings, exceptions, changes and samples."""

from collections.abc import Iterator, Sequence
from itertools import chain
from typing import NamedTuple

from domain.calendar import FOREVER, Period
from domain.house.staff import RECOVERY
from projections.models.findings import FINDINGS, IN_PERIOD
from projections.models.register import BOOKINGS, ENTRIES, POSTINGS, EntryRow
from projections.models.requests import REQUESTS
from projections.store.database import Database, Record, marks

_BETWEEN_POSITIONS = "FROM bookings WHERE position > ? AND position <= ?"


class StandingEntry(NamedTuple):
    entry: str
    position: int  # of the booking that stands
    size: int  # of that booking, in events
    cents: int | None  # None for a hand or a count


def entries_in(db: Database, period: Period, table: str | None, kind: str | None) -> list[EntryRow]:
    """By gaming day, and then by time."""
    given = {name: value for name, value in (("table_name", table), ("kind", kind)) if value}
    filters = "".join(f" AND {name} = ?" for name in given)
    condition = f"day BETWEEN ? AND ?{filters} ORDER BY day, COALESCE(played_at, '~'), entry"
    return ENTRIES.select(db, condition, period.first, period.last, *given.values())


def standing_entries(
    db: Database, period: Period, table: str | None, kind: str | None
) -> list[StandingEntry]:
    """In the log's order."""
    rows = db.over(ENTRIES, BOOKINGS).rows(
        "SELECT entries.entry, entries.position, size, cents FROM entries"
        " JOIN bookings ON bookings.position = entries.position"
        " WHERE entries.day BETWEEN ? AND ? AND status <> 'reversed'"
        " AND entries.kind = COALESCE(?, entries.kind)"
        f"{' AND entries.table_name = ?' if table else ''} ORDER BY entries.position + 0",
        period.first,
        period.last,
        kind,
        *([table] if table else []),
    )
    return list(map(StandingEntry._make, rows))


def possible_exceptions(
    db: Database, posted: Period, dated: Period, unusual_kinds: Sequence[str]
) -> list[Record]:
    """(position, entry) of each booking that may be an exception, by posting day."""
    # `entries` tells only whether a hand's latest version is void, so earlier versions are listed
    # too. With NOT EXISTS, PostgreSQL would hash every entry of the ledger.
    return db.over(BOOKINGS, ENTRIES).rows(
        "SELECT position, entry FROM bookings WHERE posting_day BETWEEN ? AND ?"
        " AND day BETWEEN ? AND ? AND kind <> 'takings' AND act NOT IN ('hand-gap', 'unposting')"
        f" AND (act <> 'booked' OR day <> posting_day OR kind IN ({marks(unusual_kinds)})"
        " OR kind = 'hand' AND (SELECT 1 FROM entries WHERE entry = bookings.entry"
        " AND position = bookings.position AND status = 'live') IS NULL)"
        " ORDER BY posting_day, position",
        *(posted.first, posted.last, dated.first, dated.last),
        *unusual_kinds,
    )


def later_posting_days(db: Database, period: Period) -> list[str]:
    """The days after a period on which something was posted for one of its entries."""
    if period.last == FOREVER:
        return []
    rows = db.over(BOOKINGS, ENTRIES).rows(
        "SELECT DISTINCT posting_day FROM bookings WHERE day < posting_day AND posting_day > ?"
        " AND entry IN (SELECT entry FROM entries WHERE day BETWEEN ? AND ?) ORDER BY 1",
        *(period.last, period.first, period.last),
    )
    return [day for (day,) in rows]


def entries_posted_on(db: Database, posting_day: str, dated: Period) -> list[str]:
    statement = "SELECT DISTINCT entry FROM bookings WHERE posting_day = ? AND day BETWEEN ? AND ?"
    rows = db.over(BOOKINGS).rows(statement, posting_day, dated.first, dated.last)
    return [entry for (entry,) in rows]


def approves_a_recovery(db: Database, position: int) -> bool:
    """Whether the booking at this position is the approval of a recovery of staff keys."""
    statement = (
        "SELECT 1 FROM requests WHERE entry IN (SELECT entry FROM bookings WHERE position = ?)"
        " AND action = ? AND status = 'approved'"
    )
    return db.over(REQUESTS, BOOKINGS).value(statement, position, RECOVERY) is not None


def days_counted_between(db: Database, after: int, until: int) -> list[str]:
    statement = f"SELECT DISTINCT day {_BETWEEN_POSITIONS} AND kind = 'count'"
    return [day for (day,) in db.over(BOOKINGS).rows(statement, after, until)]


def entries_with_findings_between(db: Database, after: int, until: int) -> list[str]:
    has_findings = "EXISTS (SELECT 1 FROM findings WHERE entry = bookings.entry)"
    statement = f"SELECT DISTINCT entry {_BETWEEN_POSITIONS} AND {has_findings}"
    return [entry for (entry,) in db.over(BOOKINGS, FINDINGS).rows(statement, after, until)]


def late_or_of_kinds_between(
    db: Database, after: int, until: int, period: Period, kinds: Sequence[str]
) -> list[Record]:
    """(position, size) of the bookings of these kinds, or for a period but posted after it."""
    return db.over(BOOKINGS).rows(
        f"SELECT position, size {_BETWEEN_POSITIONS} AND (kind IN ({marks(kinds)})"
        " OR day BETWEEN ? AND ? AND posting_day > ?) ORDER BY position",
        *(after, until, *kinds),
        *(period.first, period.last, period.last),
    )


def hands_with_findings(db: Database, period: Period) -> dict[str, tuple[str | None, bool]]:
    """By entry: its dealer, and whether any of its bookings was posted after its day closed."""
    rows = db.over(ENTRIES, BOOKINGS, FINDINGS).rows(
        "SELECT entry, dealer, EXISTS (SELECT 1 FROM bookings"
        " WHERE entry = entries.entry AND posting_day > entries.day)"
        f" FROM entries WHERE entry IN (SELECT entry FROM findings WHERE {IN_PERIOD})",
        *(period.first, period.last) * 2,
    )
    return {entry: (dealer, bool(is_late)) for entry, dealer, is_late in rows}


def booking_holding(db: Database, position: int) -> int:
    """The position of the heading that an event is under."""
    statement = "SELECT position FROM bookings WHERE position <= ? ORDER BY position DESC LIMIT 1"
    return int(db.over(BOOKINGS).value(statement, position) or 1)


def bookings_matching(
    db: Database,
    after: int,
    until: int,
    *,
    period: Period,
    table: str | None,
    entry: str | None,
    kind: str | None,
    accounts: Sequence[str],
) -> Iterator[Record]:
    """(position, size, label) of the bookings that pass every filter that is given.

    A booking is in a period by its gaming day or by its posting day. A close is of every table.
    """
    conditions: dict[str, Sequence[object]] = {}
    earliest = ""
    if period != Period():
        days = period.first, period.last
        in_period = (
            "position IN (SELECT position FROM bookings WHERE posting_day BETWEEN ? AND ?"
            " UNION SELECT bookings.position FROM entries JOIN bookings USING (entry)"
            " WHERE entries.day BETWEEN ? AND ?)"
        )
        conditions[in_period] = days * 2
        if accounts:  # a late entry's earlier bookings were posted before the period
            first_day = "SELECT MIN(day) FROM bookings WHERE posting_day BETWEEN ? AND ?"
            earliest = min(db.over(BOOKINGS).value(first_day, *days) or period.first, period.first)
    equal = {"(table_name = ? OR kind = 'close')": table, "entry = ?": entry, "kind = ?": kind}
    conditions |= {condition: [value] for condition, value in equal.items() if value is not None}
    if accounts:  # by entry, since a finding can be restated in a booking that moves no money
        in_accounts = (
            "entry IN (SELECT entry FROM postings JOIN bookings USING (position)"
            f" WHERE account IN ({marks(accounts)}) AND postings.posting_day >= ?)"
        )
        conditions[in_accounts] = (*accounts, earliest)
    conditions["position + size - 1 > ? AND position + 0 <= ?"] = (after, until)
    return db.over(BOOKINGS, ENTRIES, POSTINGS).stream(
        f"SELECT position, size, label FROM bookings WHERE {' AND '.join(conditions)}"
        " ORDER BY position",
        *chain.from_iterable(conditions.values()),
    )
