"""The two sides of a bank reconciliation. On both, money that left the bank is negative."""

from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import groupby
from typing import NamedTuple

from domain.calendar import Period
from domain.rules.cage import Leg


class BankLine(NamedTuple):
    """A line of a statement."""

    entry: str  # its id in the ledger
    day: str  # the bank's date
    cents: int
    ref: str | None  # such as a check's number
    description: str


class Statement(NamedTuple):
    """What one statement said about itself."""

    entry: str
    first: str
    last: str
    opening: int | None  # the balance as its first day began, if it gave any balance
    closing: int | None
    states_period: bool  # if not, `first` and `last` are only the dates of its lines

    @property
    def covers_from(self) -> str:
        """A deposit that never arrived leaves no line, so the first line cannot mark the start."""
        return self.first if self.states_period else self.first[:8] + "01"


class BankSlip(NamedTuple):
    """A slip that put money into the bank, or took money out."""

    entry: str
    day: str  # its gaming day
    cents: int
    ref: str | None
    action: str
    posted_on: str  # later than its day if it came after that day had closed
    reversed_on: str | None = None  # the later day on which its reversal was posted


def days_covered(statements: Iterable[Statement]) -> Period | None:
    spans = [(statement.covers_from, statement.last) for statement in statements]
    return Period(min(spans)[0], max(last for _, last in spans)) if spans else None


def bank_slips(legs: Iterable[Leg]) -> Iterator[BankSlip]:
    """The slips behind the postings to the bank. One reversed on the day it was posted is gone."""
    net: Counter[tuple[str, int, str]] = Counter()
    latest: dict[tuple[str, int], Leg] = {}
    for leg in legs:
        net[leg.entry, abs(leg.cents), leg.posting_day] += leg.cents
        latest[leg.entry, abs(leg.cents)] = leg
    for version, keys in groupby(sorted(key for key in net if net[key]), lambda key: key[:2]):
        leg, postings = latest[version], list(keys)
        # A slip and its reversal take turns.
        reversals = [day for _, _, day in postings[1::2]]
        for key, reversed_on in zip(postings[::2], [*reversals, None], strict=False):
            yield BankSlip(leg.entry, leg.day, net[key], leg.ref, leg.kind, key[2], reversed_on)
