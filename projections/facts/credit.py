"""What each player owes on markers at a date, and where that broke the house's rules.

Payments are shared among markers only when read, so the files may come in any order.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from datetime import datetime
from functools import cache, partial
from typing import NamedTuple

from domain.calendar import FOREVER, Period
from domain.ids import id_key
from domain.money import dollars
from projections.books import Books
from projections.models.house import casino_on
from projections.models.markers import DEBT_MOVES, DebtMove
from projections.store.database import Database

OVERPAID, OVER_LIMIT = "overpaid", "over-limit"


class Marker(NamedTuple):
    issue: DebtMove
    paid: int
    written_off: int

    @property
    def outstanding(self) -> int:
        return self.issue.cents - self.paid - self.written_off


class Debtor(NamedTuple):
    """One player's markers, payments and write-offs that stand, oldest first."""

    moves: list[DebtMove]

    @property
    def player(self) -> str:
        return self.moves[0].player

    @property
    def owes(self) -> int:
        return sum(move.cents for move in self.moves)

    @property
    def markers(self) -> list[Marker]:
        """A write-off goes to its own marker, and all else pays the oldest first."""
        taken_off = {move.entry: -move.cents for move in self.moves if move.kind != "marker"}
        issues = [move for move in self.moves if move.kind == "marker"]
        bad = [min(issue.cents, taken_off.get(write_off_entry(issue.entry), 0)) for issue in issues]
        left = sum(taken_off.values()) - sum(bad)
        markers = []
        for issue, written_off in zip(issues, bad, strict=True):
            markers.append(Marker(issue, min(left, issue.cents - written_off), written_off))
            left -= markers[-1].paid
        return markers


class Breach(NamedTuple):
    """A marker that passed its player's limit, or a payment of more than was owed."""

    kind: str  # OVERPAID or OVER_LIMIT
    move: DebtMove
    owes: int  # just after it
    limit: int | None

    @property
    def excess(self) -> int:
        return -self.owes if self.limit is None else self.owes - self.limit

    @property
    def detail(self) -> str:
        if self.limit is None:
            return f"{self.move.player} has paid {dollars(self.excess):,} more than was owed"
        return (
            f"marker {self.move.ref} takes {self.move.player} to {dollars(self.owes):,},"
            f" over a limit of {dollars(self.limit):,}"
        )


def write_off_entry(marker_entry: str) -> str:
    return "write-off" + marker_entry.removeprefix("marker")


def debtors(db: Database, day: str = FOREVER, *, settled: bool = False) -> list[Debtor]:
    """Those who owe, or have overpaid, as a posting day ends. `settled` adds all the others."""
    unsettled = "GROUP BY folded HAVING SUM(cents) <> 0"
    return _debtors(db, day, f"posting_day <= ? {'' if settled else unsettled}", day)


def breaches(books: Books, period: Period, known_by: str | None = None) -> list[Breach]:
    """Those that were posted in a period, judged by all that was known at its end or by a day."""
    days = period.first, period.last
    found = _breaches(
        books, _debtors(books.db, known_by or period.last, "posting_day BETWEEN ? AND ?", *days)
    )
    return [breach for breach in found if period.first <= breach.move.posting_day <= period.last]


def breaches_after(books: Books, position: int) -> list[Breach]:
    """Those in the bookings after a position, or that a reversal there has uncovered."""
    touched = _debtors(books.db, FOREVER, "position > ?", position)
    overpaid = [debtor.moves[-1] for debtor in touched if debtor.owes < 0]
    found = _breaches(books, touched)
    return [one for one in found if one.move.position > position or one.move in overpaid]


def credit_limits(books: Books, day: str) -> Mapping[str, int]:
    """By id_key. A closed day keeps the limits that it was closed under."""
    limits = casino_on(books.db, books.house, day).credit
    highest_first = sorted(limits.items(), key=lambda limit: -limit[1])  # merged ids get the lower
    return {id_key(books.person(player)): cents for player, cents in highest_first}


def _breaches(books: Books, players: Iterable[Debtor]) -> Iterator[Breach]:
    limits_on = cache(partial(credit_limits, books))
    for debtor in players:
        owes = 0
        for move in debtor.moves:
            owes += move.cents
            limit = limits_on(move.posting_day).get(move.folded)
            if move.kind != "marker" and owes < 0:
                yield Breach(OVERPAID, move, owes, None)
            elif move.kind == "marker" and limit is not None and owes > limit:
                yield Breach(OVER_LIMIT, move, owes, limit)


def _debtors(db: Database, day: str, chosen: str, *parameters: object) -> list[Debtor]:
    """Every player who has a move that is `chosen`, with all their moves up to a posting day."""
    moves = DEBT_MOVES.select(
        db,
        f"posting_day <= ? AND folded IN (SELECT folded FROM debt_moves WHERE {chosen})"
        " ORDER BY position",
        day,
        *parameters,
    )
    versions: dict[tuple[str, str], list[DebtMove]] = defaultdict(list)
    for move in moves:
        versions[move.folded, move.entry].append(move)
    standing: dict[str, list[DebtMove]] = defaultdict(list)
    for (folded, _), of_entry in sorted(versions.items()):
        if cents := sum(move.cents for move in of_entry):
            *_, booked = (move for move in of_entry if move.cents * cents > 0)
            standing[folded].append(booked._replace(cents=cents))
    return [Debtor(sorted(of_player, key=_in_time)) for of_player in standing.values()]


def _in_time(move: DebtMove) -> tuple[datetime, bool, str]:
    """A marker comes before a payment that has the same time."""
    return datetime.fromisoformat(move.played_at), move.kind != "marker", move.entry
