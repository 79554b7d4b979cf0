"""What each cage physically holds through the day, and what counting it finds."""

from collections import Counter
from collections.abc import Mapping, Sequence
from random import Random
from typing import NamedTuple

from domain.accounting.holdings import holdings_of
from domain.house.house import House
from domain.house.shifts import Shift
from domain.problems import refusal
from domain.rules.counts import Check
from ledger.simulation.bank import SimulatedBank
from ledger.simulation.chips import round_up
from ledger.simulation.plan import CageOpening
from ledger.simulation.play_log import PlayLog

BUNDLE = 1_000_00
TOKES = "tokes"  # the chips in the dealers' box, which a cage will buy
_MOST_OWED_BEFORE_A_MARKER = 2_500_00
_VARIANCES = (-100_00, -20_00, -5_00, 5_00, 20_00)
# What a cage gains or loses for each dollar of a slip that the floor writes.
_FLOOR_SLIPS: Mapping[str, Mapping[str, int]] = {
    "fill": {"chips": -1},
    "credit": {"chips": 1},
    "cash-out": {"chips": 1, "cash": -1},
    "marker": {"markers": 1},
    "tip": {TOKES: 1},
}
_OF_THE_MAIN_CAGE = ("markers", TOKES)


class _Change(NamedTuple):
    moment: float
    cage: str
    holding: str
    cents: int


class SimulatedCages:
    """A slip may be written ahead of its time, so each change waits for its moment."""

    def __init__(
        self,
        openings: Sequence[CageOpening],
        house: House,
        rng: Random,
        log: PlayLog,
        bank: SimulatedBank,
    ) -> None:
        self.main = house.cage("").name
        self.held = {opening.name: Counter(opening.held) for opening in openings}
        self.floats = {opening.name: Counter(opening.held) for opening in openings}
        self.owed: Counter[str] = Counter()  # on markers, by player
        self._first_days = {opening.name: opening.day for opening in openings}
        self._calendar = house.casino.calendar
        self._rng, self._log, self._bank = rng, log, bank
        self._waiting: list[_Change] = []
        self.begin_day("")
        log.cage_for = self._take_floor_slip

    def begin_day(self, day: str) -> None:
        self._day = day
        self.open = [cage for cage, first_day in self._first_days.items() if day >= first_day]
        # Patrons are not served at a vault.
        self.windows = [cage for cage in self.open if "vault" not in cage.casefold()]

    def _take_floor_slip(self, moment: float, action: str, player: str, cents: int) -> str:
        """Gives the name of the cage that serves it. A hand may run on into a cage's first day."""
        cage = self.main
        if action == "cash-out" and len(self.windows) > 1:
            cage = self._rng.choice(self.windows)
        if action == "marker":
            self.owed[player] += cents
        first_day = self._first_days.get(cage)
        if first_day and moment >= self._calendar.start_of(first_day).timestamp():
            self._change(moment, cage, cents, _FLOOR_SLIPS.get(action, {}))
        return cage

    def may_lend_to(self, player: str) -> bool:
        return self.main in self.open and self.owed[player] < _MOST_OWED_BEFORE_A_MARKER

    def take_boxes(self, checks: Sequence[Check]) -> None:
        """A table's drop and fees reach the main cage as the day ends."""
        moment = self._calendar.end_of(self._day).timestamp() - 1
        for check in checks if self.main in self.open else ():
            if holding := {"drop": "cash", "fees": "chips"}.get(check.name):
                self._change(moment, self.main, check.counted or 0, {holding: 1})

    def slip(
        self,
        moment: float,
        cage: str,
        action: str,
        cents: int,
        gains: Mapping[str, int],
        **cells: str,
    ) -> None:
        """`gains` has what the cage or the bank gains for each dollar, such as {"cash": -1}."""
        if cents > 0:
            ref = self._log.window_slip(moment, action, cents, cage=cage, **cells)
            self._change(moment, cage, cents, gains)
            if way := gains.get("bank"):
                self._bank.take(self._day, way * cents, ref, action, cells.get("tender", ""))

    def count(self, shift: Shift, variance_rate: float) -> list[list[Check]]:
        """Each open cage's count as a shift or day ends."""
        end = shift.ends.timestamp()
        self.reach(end)
        for cage in self.open:
            self._restock(cage, end)
        return [self._count(cage, shift, variance_rate) for cage in self.open]

    def _restock(self, cage: str, end: float) -> None:
        """Below half its float, a cage draws on a vault, another cage or the bank."""
        for holding in ("chips", "cash"):
            lacking = round_up(self.floats[cage][holding] // 2 - self.held[cage][holding], BUNDLE)
            stocked = [other for other in self.open if self._spare(other, holding) >= lacking]
            vaults = [other for other in stocked if other not in self.windows]
            giver = max(vaults or self.open, key=lambda other: self._spare(other, holding))
            if (sent := min(lacking, self._spare(giver, holding) // BUNDLE * BUNDLE)) > 0:
                self.slip(end - 1, giver, "transfer", sent, {holding: -1}, to=cage, tender=holding)
                self._change(end - 1, cage, sent, {holding: 1})
                lacking -= sent
            if holding == "cash":
                self.slip(end - 1, cage, "bank-withdrawal", lacking, {"cash": 1, "bank": -1})
            self.reach(end)
        if self.held[cage]["chips"] < 0:
            raise refusal(
                "the cage has too few chips for this much play",
                "Simulate fewer hands, or use a ledger with more opening_chips.",
            )

    def _spare(self, cage: str, holding: str) -> int:
        return self.held[cage][holding] - self.floats[cage][holding] // 2

    def _count(self, cage: str, shift: Shift, variance_rate: float) -> list[Check]:
        """What goes missing stays missing, so a variance shows once."""
        held, rng = self.held[cage], self._rng
        expected = {holding: held[holding] for holding in holdings_of(cage)}
        if rng.random() < variance_rate:
            holding, cents = rng.choice(("cash", "chips")), rng.choice(_VARIANCES)
            held[holding] += cents if held[holding] + cents >= 0 else -cents
        return [Check(cage, name, due, held[name], shift.name) for name, due in expected.items()]

    def reach(self, moment: float) -> None:
        for change in self._waiting:
            if change.moment < moment:
                self.held[change.cage][change.holding] += change.cents
        self._waiting = [change for change in self._waiting if change.moment >= moment]

    def _change(self, moment: float, cage: str, cents: int, gains: Mapping[str, int]) -> None:
        self._waiting += [
            _Change(moment, self.main if name in _OF_THE_MAIN_CAGE else cage, name, way * cents)
            for name, way in gains.items()
            if name != "bank"
        ]
