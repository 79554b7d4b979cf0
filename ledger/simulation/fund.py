"""A jackpot fund that several simulated tables feed and win at the same time."""

from collections.abc import Iterable
from random import Random
from typing import NamedTuple

from domain.house.funds import Fund
from domain.house.shifts import Shift
from domain.rules.counts import Check
from domain.rules.jackpots.paying import Balance

_SHORTAGES = (5_00, 25_00)


class PlayTime(NamedTuple):
    """Sorts as the ledger does: by the second, and in a tie by when and where the hand began."""

    second: float
    began: int = 0
    hand: tuple[int, str] = (0, "")


class SharedFund:
    """Hands are dealt whole, so some of their contributions lie ahead of the hand dealt next.

    While a jackpot is being paid, no table of the fund starts a hand. A winner's prize therefore
    never depends on a hand that has yet to be dealt.
    """

    def __init__(self, fund: Fund, held: Balance, unposted: Balance) -> None:
        self.fund = fund
        self.paying_until = 0.0
        self.is_fed_by_counts = False  # whether a table with no hand log plays for it
        self._held = held  # a winner is due what the books say
        self._unposted = unposted  # the variance of the last count, while that day is open
        self._coming: list[tuple[PlayTime, Balance]] = []
        self._rules = fund.rules[0]
        self._shift_ends = 0.0
        self._is_in_use = False

    def begin_shift(self, shift: Shift, *, is_fed_by_counts: bool) -> None:
        self.is_fed_by_counts = is_fed_by_counts
        self._rules, self._is_in_use = self.fund.rules_on(shift.day), False
        self._shift_ends = shift.ends.timestamp()

    def take_over(self, cents: int, unposted: int) -> None:
        """A table joins, and brings its own jackpot."""
        self._held = self._held.plus(Balance(cents))
        self._unposted = self._unposted.plus(Balance(unposted))

    def reserved(self, cents: int) -> int:
        return cents * self._rules.percent // 100_00

    def give(self, contributions: Iterable[tuple[PlayTime, int]]) -> None:
        self._is_in_use = True
        for moment, cents in contributions:
            self._coming.append((moment, Balance(cents - (kept := self.reserved(cents)), kept)))

    def give_unlogged(self, cents: int) -> None:
        """What a table with no hand log collects goes on the meter as its shift ends."""
        self.give([(PlayTime(self._shift_ends - 0.5), cents)])

    def reached(self, second: float) -> None:
        """No hand will end before this second."""
        self._take_in(PlayTime(int(second)))

    def meter_at(self, moment: PlayTime) -> int:
        return self._held.meter + sum(part.meter for at, part in self._coming if at <= moment)

    def pay(self, moment: PlayTime, cents: int, *, is_whole: bool) -> None:
        self._take_in(moment)
        left = max(self._held.meter - cents, 0)
        reseed = min(self._rules.reseed, self._held.reserve) if is_whole or not left else 0
        self._held = Balance(left + reseed, self._held.reserve - reseed)
        self.paying_until = moment.second + 1

    def count(self, shift: Shift, rng: Random, variance_rate: float) -> list[Check]:
        self._take_in(PlayTime(float("inf")))
        if not self._is_in_use:
            return []
        meter, reserve = self._held.plus(self._unposted)
        short = rng.choice(_SHORTAGES) if rng.random() < variance_rate else 0
        return [
            Check(self.fund.name, "jackpot", meter, max(meter - short, 0), shift.name),
            Check(self.fund.name, "reserve", reserve, reserve, shift.name),
        ]

    def _take_in(self, until: PlayTime) -> None:
        for part in (part for at, part in self._coming if at <= until):
            self._held = self._held.plus(part)
        self._coming = [(at, part) for at, part in self._coming if at > until]
