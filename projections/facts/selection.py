"""Which bookings a listing of the log must read."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import chain

from domain.accounting.accounts import player_account
from domain.calendar import Period
from domain.ids import DEALER, id_key, label_key
from projections.books import Books
from projections.models.totals import spellings
from projections.store.database import Record, marks


@dataclass(frozen=True, slots=True)
class Selection:
    period: Period
    table: str | None
    hand: str | None
    player: str | None
    types: Sequence[str]
    entry: str | None = None
    after: int = 0  # a position


def chosen_bookings(books: Books, selection: Selection, until: int) -> Iterator[Record] | None:
    """(position, size) of each booking that may hold a wanted event; None if any may."""
    conditions: dict[str, Sequence[object]] = {}
    period, hand = selection.period, selection.hand
    if period != Period():
        condition = (
            "position IN (SELECT position FROM bookings WHERE posting_day BETWEEN ? AND ?"
            " UNION SELECT bookings.position FROM entries JOIN bookings USING (entry)"
            " WHERE entries.day BETWEEN ? AND ?)"
        )
        conditions[condition] = (period.first, period.last) * 2
    if selection.table is not None:
        name = books.house.place_name(selection.table)
        conditions["(table_name = ? OR kind = 'close')"] = (name,)
    if selection.entry is not None:
        conditions["entry = ?"] = (selection.entry,)
    if hand is not None:
        conditions["kind = 'hand'"] = ()
    if selection.player is not None and (player := id_key(selection.player)) != DEALER:
        # By entry, since a finding can be restated in a booking that moves no money.
        accounts = list(map(player_account, ids_named(books, player)))
        condition = (
            "entry IN (SELECT entry FROM postings JOIN bookings USING (position)"
            f" WHERE account IN ({marks(accounts)}) AND postings.posting_day >= ?)"
        )
        conditions[condition] = (*accounts, "" if period == Period() else _earliest(books, period))
    if not conditions:
        return None
    rows = books.as_logged.stream(
        f"SELECT position, size, label FROM bookings WHERE {' AND '.join(conditions)}"
        " AND position + size - 1 > ? AND position + 0 <= ? ORDER BY position",
        *chain.from_iterable(conditions.values()),
        selection.after,
        until,
    )
    return (row[:2] for row in rows if hand is None or label_key(row[2]) == label_key(hand))


def ids_named(books: Books, player: str) -> list[str]:
    """Every id of the person who has this one."""
    key = id_key(player)
    return books.ids_of(spellings(books.db, [key]).get(key, key))


def first_heading(books: Books, selection: Selection) -> int:
    """The position of the booking that holds the first event to list."""
    statement = "SELECT position FROM bookings WHERE position <= ? ORDER BY position DESC LIMIT 1"
    return int(books.db.value(statement, selection.after + 1) or 1)


def _earliest(books: Books, period: Period) -> str:
    """The earliest gaming day among what was posted in a period: late entries reach back."""
    statement = "SELECT MIN(day) FROM bookings WHERE posting_day BETWEEN ? AND ?"
    return min(books.db.value(statement, period.first, period.last) or period.first, period.first)
