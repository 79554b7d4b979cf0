"""A sample of a period's entries that anyone can draw again, with nothing but SHA-256."""

from collections.abc import Iterable, Iterator, Sequence
from fractions import Fraction
from hashlib import sha256
from heapq import nsmallest

from domain.booking import Booking
from domain.calendar import Period
from domain.events import EntryBooked
from domain.money import dollars
from domain.problems import one_of, refusal
from domain.rules.review.exceptions import amount_of
from domain.steps import parameter, words
from projections.books import Books, Reader
from projections.models.queries.review import StandingEntry, standing_entries
from projections.models.register import entry_kinds
from projections.report import Column, Report, Value, money, tabulate

_COLUMNS = (
    Column("entry"),
    money("amount"),
    Column("file"),
    Column("line", "count"),
    Column("by", minor=1),
    Column("day", "day", minor=2),
    Column("table", minor=2),
    Column("kind", minor=3),
    Column("position", "count", minor=3),
    Column("hash", minor=3),
    Column("method", minor=3),
    Column("seed", minor=3),
    Column("population", "count", minor=3),
    money("population_amount", totalled=False, minor=3),
)


def sample(
    books: Books,
    period: Period,
    read: Reader,
    *,
    size: int,
    seed: str,
    kind: str | None,
    by_amount: bool,
    table: str | None,
) -> Report:
    if size < 1:
        raise refusal(words(parameter("size"), f" cannot be {size}"), "Give 1 or more.")
    table = None if table is None else books.house.place_name(table)
    kind = None if kind is None else one_of(kind, entry_kinds())
    standing = standing_entries(books.db, period, table, kind)
    weights = {entry: 1 for entry, *_ in standing}
    if by_amount:
        weights = {entry: cents for entry, cents in _amounts(standing, read) if cents}

    def hashed(entry: str) -> str:
        return sha256(f"{seed}:{entry}".encode()).hexdigest()

    def rank(entry: str) -> Fraction:
        return Fraction(int(hashed(entry), 16), weights[entry])

    chosen = nsmallest(size, weights, key=rank if by_amount else hashed)
    places = {entry: (position, length) for entry, position, length, _ in standing}
    bookings = {booking.entry: booking for booking in read(sorted(map(places.__getitem__, chosen)))}
    total = sum(weights.values()) if by_amount else None
    how = "by-amount" if by_amount else "uniform", seed, len(weights), total
    rows = ((*_described(bookings[entry]), hashed(entry), *how) for entry in chosen)
    population = f"Population: {len(weights):,} {f'{kind} ' if kind else ''}entries that stand"
    population += f" at {table}" if table else ""
    method = f"Method: the {len(chosen):,} with the lowest SHA-256 of '{seed}:ENTRY'"
    if total is not None:
        population += f" and have an amount, {dollars(total):,} in all"
        method += " divided by the amount, so that every cent has the same chance"
    notes = [f"{population}, at position {books.position}.", f"{method}."]
    return tabulate(f"Sample, {period}", _COLUMNS, rows, notes)


def _amounts(standing: Sequence[StandingEntry], read: Reader) -> Iterator[tuple[str, int | None]]:
    yield from ((entry, cents) for entry, *_, cents in standing if cents is not None)
    unknown = ((position, size) for _, position, size, cents in standing if cents is None)
    yield from ((booking.entry, amount_of(booking)) for booking in read(unknown))


def _described(booking: Booking) -> Iterable[Value]:
    heading = booking.heading
    assert isinstance(heading, EntryBooked)
    source = booking.entry, amount_of(booking), heading.file, heading.line, heading.by
    return *source, heading.day, heading.table, heading.kind, booking.position
