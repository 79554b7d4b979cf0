"""Loads the counts and claims for `pending_changes`, in domain/rules/jackpots/paying.py."""

from collections.abc import Iterator, Sequence
from itertools import pairwise

from domain.house.shifts import Shift
from domain.play_order import count_order, day_of
from domain.rules.jackpots.paying import Balance, BookedClaim, OpenCount, Pending, pending_changes
from projections.facts.counts.day_book import DayBook
from projections.models.days import first_open_day
from projections.models.jackpots import (
    balance_at,
    booked_claims,
    change_between,
    claims_between,
    fund_counts,
)

_CLAIMS_READ_AT_ONCE = 500


class PendingAwards:
    """How closing the open days will change jackpot awards, by account."""

    def __init__(self, changes: Sequence[Pending] = ()) -> None:
        self.changes = changes

    def between(self, account: str, after: str, before: str) -> int:
        return sum(
            cents for to, order, cents in self.changes if to == account and after < order < before
        )

    def during(self, account: str, shift: Shift) -> int:
        return self.between(account, shift.start_order, shift.end_order) if self.changes else 0


def pending_awards(book: DayBook, fund: str, since: str) -> list[Pending]:
    """The changes that closing will make to a fund's awards, from `since` to the day's end."""
    key = fund, day_of(since)  # each table of a shared fund asks the same question
    if key not in book.pending_awards:
        book.pending_awards[key] = list(_pending(book, *key))
    return book.pending_awards[key]


def _pending(book: DayBook, fund: str, first_day: str) -> Iterator[Pending]:
    db, day_ends = book.books.db, count_order(book.day)
    if not claims_between(db, fund, max(first_day, min(first_open_day(db), book.day)), day_ends):
        return
    if not (counts := _open_counts(book, fund, first_day)):
        return
    start = counts[0].order
    entries = [entry for _, entry in claims_between(db, fund, start, day_ends)]
    happenings: list[OpenCount | BookedClaim] = list(counts)
    for first in range(0, len(entries), _CLAIMS_READ_AT_ONCE):
        some = entries[first : first + _CLAIMS_READ_AT_ONCE]
        happenings += booked_claims(db, book.books.house, some).values()
    happenings.sort(key=lambda happened: happened.order)
    orders = [start, *(happened.order for happened in happenings)]
    moves = (change_between(db, fund, *stretch) for stretch in pairwise(orders))
    held = balance_at(db, fund, start) if book.books.house.is_shared_fund(fund) else Balance()
    yield from pending_changes(held, zip(moves, happenings, strict=True))


def _open_counts(book: DayBook, fund: str, first_day: str) -> list[OpenCount]:
    """The open days' counts, from the last one before the first day to the end of the book's."""
    db, house = book.books.db, book.books.house
    cells: dict[str, dict[str, int]] = {}
    for row in fund_counts(db, fund, first_day, min(first_open_day(db), book.day), book.day):
        shift = house.shift(row.day, row.shift or None)
        if not house.is_shared_fund(fund):
            cells.setdefault(shift.end_order, {})[row.cell] = row.cents
        elif shift.ends == house.whole_day(row.day).ends:  # see counted_steps for why
            cells.setdefault(count_order(row.day), {})[row.cell] = row.cents
    return [
        OpenCount(order, counted.get("jackpot"), counted.get("reserve"))
        for order, counted in sorted(cells.items())
    ]
