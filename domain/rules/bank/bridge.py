"""Where each slip and line stood as a period ended, and the bridge from the books to the bank.

The ledger's bank account starts at nothing, and holds only what the cages' slips moved. So the
bridge starts from that balance and adds what the bank held when the first statement began.
"""

from bisect import bisect_left
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise
from operator import attrgetter
from typing import NamedTuple

from domain.calendar import FOREVER, Period
from domain.rules.bank.matching import Matching
from domain.rules.bank.records import BankLine, BankSlip, Statement, days_covered

MATCHED, IN_TRANSIT, OUTSTANDING = "matched", "in-transit", "outstanding"
NOT_IN_BOOKS = "not-in-books"
UNCHECKED = "unchecked"  # a slip from before the first statement, which no line matches
_DAY = attrgetter("day")


class Standing(NamedTuple):
    """A slip with its line, or either of them alone."""

    day: str  # the slip's, or else the line's
    cents: int
    state: str
    slip: BankSlip | None
    line: BankLine | None
    by: str | None = None  # how the two were matched
    cleared: str | None = None  # the day by which both sides had it, or the slip was reversed


class Bridge(NamedTuple):
    """Each figure after the first is added to it."""

    in_books: int
    unchecked: int  # takes out the slips that the bank's opening balance already held
    brought_forward: int | None  # None if no statement gave a balance
    in_transit: int
    outstanding: int
    not_in_books: int
    at_bank: int | None  # by the statement that ends nearest to the day

    @property
    def expected(self) -> int:
        return sum(cents or 0 for cents in self[:-1])

    @property
    def unexplained(self) -> int | None:
        return None if self.at_bank is None else self.at_bank - self.expected


class Break(NamedTuple):
    """The booked lines do not lead from one statement's balance to the next one's."""

    earlier: Statement
    later: Statement
    cents: int  # what the missing lines add up to


def standings(
    matching: Matching, slips: Iterable[BankSlip], statements: Sequence[Statement], last: str
) -> Iterator[Standing]:
    """Everything that the books or the bank had by the end of this day."""
    for line, matched, by in matching.matches:
        for slip in matched:
            cleared = max(slip.posted_on, line.day)
            if cleared <= last:
                yield Standing(slip.day, slip.cents, MATCHED, slip, line, by, cleared)
            elif slip.posted_on <= last:
                yield Standing(slip.day, slip.cents, _on_its_way(slip), slip, line, by, cleared)
            elif line.day <= last:
                yield Standing(line.day, slip.cents, NOT_IN_BOOKS, slip, line, by, cleared)
    covered = days_covered(statements)
    reversed_later = (slip for slip in slips if (slip.reversed_on or "") > last)
    for slip in (*matching.slips, *reversed_later):
        if slip.posted_on <= last:
            state = UNCHECKED if covered and slip.day < covered.first else _on_its_way(slip)
            yield Standing(slip.day, slip.cents, state, slip, None, None, slip.reversed_on)
    for line in matching.lines:
        if line.day <= last:
            yield Standing(line.day, line.cents, NOT_IN_BOOKS, None, line)


def _on_its_way(slip: BankSlip) -> str:
    return IN_TRANSIT if slip.cents > 0 else OUTSTANDING


def bridge(
    in_books: int,
    items: Iterable[Standing],
    lines: Sequence[BankLine],
    statements: Sequence[Statement],
    last: str,
) -> Bridge:
    """`statements` are in the order of booking, since a later one may correct an earlier one."""
    totals: Counter[str] = Counter()
    for item in items:
        totals[item.state] += item.cents
    balanced = [one for one in statements if one.opening is not None and one.covers_from <= last]
    brought_forward = at_bank = None
    if balanced:
        earliest = min(reversed(balanced), key=lambda one: one.first)
        brought_forward = _opening_before_all(earliest, lines)
        nearest = max(reversed(balanced), key=lambda one: (min(one.last, last), one.last <= last))
        at_bank = (nearest.closing or 0) + _sum_to(lines, last) - _sum_to(lines, nearest.last)
    return Bridge(
        in_books,
        -totals[UNCHECKED],
        brought_forward,
        -totals[IN_TRANSIT],
        -totals[OUTSTANDING],
        totals[NOT_IN_BOOKS],
        at_bank,
    )


def breaks(lines: Sequence[BankLine], statements: Sequence[Statement]) -> Iterator[Break]:
    """Such as where a statement was skipped, or is of another account."""
    by_first_day = {one.first: one for one in statements if one.opening is not None}
    in_order = [by_first_day[day] for day in sorted(by_first_day)]
    by_day = sorted(lines, key=_DAY)  # so that daily statements do not each add up every line
    for earlier, later in pairwise(in_order):
        start, end = (bisect_left(by_day, one.first, key=_DAY) for one in (earlier, later))
        if cents := (later.opening or 0) - (earlier.opening or 0) - _sum_to(by_day[start:end]):
            yield Break(earlier, later, cents)


def _opening_before_all(statement: Statement, lines: Iterable[BankLine]) -> int:
    """What the bank held before any of these lines, if this statement is right."""
    return (statement.opening or 0) - sum(one.cents for one in lines if one.day < statement.first)


def _sum_to(lines: Iterable[BankLine], last: str = FOREVER) -> int:
    return sum(line.cents for line in lines if line.day <= last)


def is_listed(item: Standing, period: Period) -> bool:
    """A period lists its own slips and lines, and older ones that were still open as it began."""
    if item.state == UNCHECKED:
        return item.day >= period.first
    return (item.cleared or FOREVER) >= period.first
