"""Which bookings a listing of the log must read."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from domain.accounting.accounts import player_account
from domain.calendar import Period
from domain.ids import DEALER, id_key, label_key
from projections.books import Books
from projections.facts.review.named import player_named
from projections.models.queries.review import booking_holding, bookings_matching
from projections.store.database import Record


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
    hand, table = selection.hand, selection.table
    accounts = []
    if selection.player is not None and id_key(selection.player) != DEALER:
        accounts = [player_account(name) for name in ids_named(books, selection.player)]
    if selection.period == Period() and not accounts and {table, hand, selection.entry} == {None}:
        return None
    rows = bookings_matching(
        books.as_logged,
        selection.after,
        until,
        period=selection.period,
        table=None if table is None else books.house.place_name(table),
        entry=selection.entry,
        kind=None if hand is None else "hand",
        accounts=accounts,
    )
    return (row[:2] for row in rows if hand is None or label_key(row[2]) == label_key(hand))


def ids_named(books: Books, player: str) -> list[str]:
    """Every id of the person who has this one."""
    return books.ids_of(player_named(books, player))


def first_heading(books: Books, selection: Selection) -> int:
    """The position of the booking that holds the first event to list."""
    return booking_holding(books.db, selection.after + 1)
