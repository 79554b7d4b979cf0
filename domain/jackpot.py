"""Settling a claim on the jackpot. This alone depends on the order in which hands were played."""

from collections.abc import Mapping
from datetime import datetime
from functools import lru_cache
from typing import NamedTuple

from domain.calendar import utc_text
from domain.findings import Finding, wrong_amount
from domain.ids import id_key


class Claim(NamedTuple):
    """What a hand says about the jackpot, whatever its balance."""

    winner: str | None
    logged: Mapping[str, int] | None  # payouts by party; None if the award is to be derived
    is_partial: bool = False  # each payout was due, as far as the jackpot reached
    undue: tuple[str, ...] = ()  # parties who were paid a part, and had no right to one


class Award(NamedTuple):
    paid: int = 0
    covered: int = 0  # the part of it that the tray bore

    @property
    def taken(self) -> int:
        """What left the jackpot."""
        return self.paid - self.covered


class Settlement(NamedTuple):
    awards: Mapping[str, Award]
    findings: list[Finding]
    left: int


@lru_cache(maxsize=16)  # booking a hand and folding it both ask
def play_order(entry: str, day: str, at: str) -> str:
    """Text that sorts a table's entries as they were played. In a tie, hand 9 precedes hand 10."""
    return f"{day} {utc_text(datetime.fromisoformat(at))} {len(entry):04d}{entry}"


def count_order(day: str, shift_ends: str | None = None) -> str:
    """Where a count stands in play order: after all else in its day, or its shift."""
    return f"{day} {shift_ends}" if shift_ends else f"{day}~"


def settle_claim(claim: Claim, balance: int) -> Settlement:
    """Pay a claim from a balance that includes this hand's own bets and draws."""
    prize = max(balance, 0)  # a reversal can leave less than an adjustment took out
    due = {claim.winner: prize} if claim.winner else {}
    paid = due if claim.logged is None else claim.logged
    awards: dict[str, Award] = {}
    findings: list[Finding] = []
    left = balance
    for party in [*due, *sorted(paid.keys() - due.keys(), key=id_key)]:
        expected, actual = due.get(party, 0), paid.get(party, 0)
        from_jackpot = min(actual, max(left, 0))
        if claim.is_partial and party not in claim.undue:
            expected = from_jackpot
        left -= from_jackpot
        awards[party] = Award(actual, actual - from_jackpot)
        if actual != expected:
            findings.append(
                wrong_amount("wrong-jackpot-payout", party, "the jackpot paid", expected, actual)
            )
    return Settlement(awards, findings, left)
