"""What counts as a dealer's mistake, and what each one cost.

A hand counts on its gaming day, for its first dealer. domain/rules/review/favouring.py then tests
whether a dealer's overpayments favour one player.
"""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from domain.findings import FINDING_KINDS
from domain.ids import DEALER, id_key
from domain.rules.counts import Check
from domain.rules.review.favouring import Overpayment

NOT_LOGGED = ""  # stands for the dealer of hands whose log names none


class HandsDealt(NamedTuple):
    dealer: str | None  # as the log spelt it
    status: str  # live or void
    hands: int


class Mistake(NamedTuple):
    """A finding that has not been withdrawn, with the dealer of its hand."""

    dealer: str | None
    entry: str  # the hand
    game: str
    kind: str
    player: str | None
    excess: int  # actual less expected, in cents; 0 where the finding is not about money


@dataclass(slots=True)
class DealerRecord:
    name: str | None = None  # the first spelling in the period
    hands: int = 0
    voids: int = 0
    mistakes: int = 0
    overpaid: int = 0
    underpaid: int = 0
    uncollected: int = 0
    shifts_out: Sequence[int] = field(default=(), compare=False)  # the variance of each, in cents

    @property
    def cost(self) -> int:
        return self.overpaid - self.underpaid + self.uncollected


def dealer_key(name: str | None) -> str:
    return id_key(name or NOT_LOGGED)


def dealer_records(
    dealt: Iterable[HandsDealt], mistakes: Iterable[Mistake]
) -> tuple[dict[str, DealerRecord], list[Overpayment]]:
    """Each dealer's record by `dealer_key`, and the overpayments of named dealers to players."""
    records: dict[str, DealerRecord] = {}
    for name, status, hands in dealt:
        record = records.setdefault(dealer_key(name), DealerRecord(name))
        record.voids += hands if status == "void" else 0
        record.hands += 0 if status == "void" else hands
    overpayments = []
    for name, entry, game, kind, player, excess in mistakes:
        if kind == "hand-gap":  # the missing hands came before this one
            continue
        record, cost = records[dealer_key(name)], FINDING_KINDS[kind].cost
        record.mistakes += 1
        if cost == "charge":
            record.uncollected += max(-excess, 0)
        elif cost == "payment" and player != DEALER:
            record.overpaid += max(excess, 0)
            record.underpaid += max(-excess, 0)
            if dealer_key(name) and player and excess > 0:
                overpayments.append(Overpayment(entry, dealer_key(name), game, player, excess))
    return records, overpayments


def shift_variances(checks: Iterable[Check]) -> dict[tuple[str, str | None], int]:
    """The net variance of each table and shift that was out, which its dealers all answer for."""
    variances: Counter[tuple[str, str | None]] = Counter()
    for check in checks:
        variances[check.table, check.shift] += check.own_over_short
    return {shift: cents for shift, cents in variances.items() if cents}
