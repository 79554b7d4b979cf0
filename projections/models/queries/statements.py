"""Queries for players' balances, and for the postings on one account's statement."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from domain.calendar import Period
from projections.models.register import BOOKINGS, POSTINGS
from projections.models.totals import (
    PLAYER_BALANCE,
    PLAYER_COLUMNS,
    PLAYER_TOTALS,
    totals_in,
    totals_where,
)
from projections.store.database import Database, Record, marks

_PLAYERS_AT_ONCE = 5000


class Posting(NamedTuple):
    """What one booking did to an account, net, with the booking's heading."""

    posting_day: str
    position: int
    cents: int
    entry: str
    act: str
    kind: str
    table: str | None
    label: str | None
    day: str
    played_at: str | None
    reason: str | None


def player_flows(db: Database, period: Period) -> list[Record]:
    """For each player: their name, each of PLAYER_COLUMNS, and the change in their balance."""
    sums = ", ".join(f"SUM({column})" for column in (*PLAYER_COLUMNS, PLAYER_BALANCE))
    totals = totals_in("player_totals", period)
    return db.over(PLAYER_TOTALS).rows(f"SELECT player, {sums} FROM {totals} GROUP BY player")


def player_changes(db: Database, ids: Sequence[str], period: Period) -> Iterator[Record]:
    """(id, the change in its balance) for each of these ids that moved in a period.

    The ids are listed, because PostgreSQL would run a subquery for them once for each row.
    """
    for start in range(0, len(ids), _PLAYERS_AT_ONCE):
        some = ids[start : start + _PLAYERS_AT_ONCE]
        totals, values = totals_where("player_totals", period, f"player IN ({marks(some)})", *some)
        statement = f"SELECT player, SUM({PLAYER_BALANCE}) FROM {totals} GROUP BY player"
        yield from db.over(PLAYER_TOTALS).rows(statement, *values)


def postings_to(db: Database, accounts: Sequence[str], period: Period) -> list[Posting]:
    """The accounts are taken as one, since a person's merged ids may share a hand."""
    rows = db.over(POSTINGS, BOOKINGS).rows(
        "SELECT postings.posting_day, bookings.position, SUM(cents), entry, act, kind,"
        " table_name, label, day, played_at, reason"
        " FROM postings JOIN bookings ON bookings.position = postings.position"
        f" WHERE account IN ({marks(accounts)}) AND postings.posting_day BETWEEN ? AND ?"
        " GROUP BY 1, 2, 4, 5, 6, 7, 8, 9, 10, 11",
        *accounts,
        period.first,
        period.last,
    )
    return list(map(Posting._make, rows))
