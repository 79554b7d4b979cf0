"""Where a table's chips and cash physically are, and what counting them finds."""

from collections import defaultdict
from collections.abc import Mapping
from functools import cache
from random import Random

from domain.accounting.accounts import split_account
from domain.entries.actions import ACTIONS
from domain.entries.entries import Row
from domain.entries.rows import events_of
from domain.events import transfers_of
from domain.house.shifts import Shift
from domain.ids import DEALER
from domain.rules.counts import Check
from ledger.simulation.fund import SharedFund
from ledger.simulation.games import ROUNDS
from ledger.simulation.plan import Opening
from ledger.simulation.round import Step

_PAR_ANTES = 400  # a tray is stocked for at least this many antes
_USUAL_ANTE = 5_00
_SLIP_UNIT = 100_00
_VARIANCES = (-100_00, -25_00, -25_00, -20_00, -5_00, -5_00, 5_00, 25_00)
_HOLDERS = {"pot": "tray", "fee-box": "fees"}  # the tray takes what is left in the pot


@cache
def _ends(action: str) -> tuple[str, str]:
    """Who gives and who gets the chips of an action: the player, or one of the table's places."""
    player = "player" if "player" in ACTIONS[action].cells else ""
    [move] = transfers_of(events_of([Row("", action, player, 1)]), None)
    source, target = (split_account(account)[0] for account in (move.source, move.target))
    return _HOLDERS.get(source, source), _HOLDERS.get(target, target)


def is_contribution(step: Step) -> bool:
    return bool(step.cents) and _ends(step.action)[1] == "jackpot"


def round_up(cents: int, unit: int) -> int:
    return -(-cents // unit) * unit


class HandMoves:
    """What one hand moved."""

    def __init__(self, steps: list[Step]) -> None:
        self.places = places = {"tray": 0, "jackpot": 0, "fees": 0}
        self.staked: dict[str, int] = defaultdict(int)
        self.won: dict[str, int] = defaultdict(int)
        for step in steps:
            if cents := step.cents:
                source, target = _ends(step.action)
                if source == "player":
                    self.staked[step.player] += cents
                else:
                    places[source] -= cents
                if target == "player":
                    self.won[step.player] += cents
                else:
                    places[target] += cents
        places["tray"] += self.won.pop(DEALER, 0)


class Chips:
    def __init__(self, opening: Opening) -> None:
        self._table = table = opening.table
        least_ante = _USUAL_ANTE
        if opening.deals_hands:
            least_ante = ROUNDS[table.game].ante_for(table.latest_rules, 1)
        self._par = round_up(max(table.opening_tray, _PAR_ANTES * least_ante), _SLIP_UNIT)
        self._jackpot_unposted = opening.jackpot_unposted
        self._opener = self.tray = opening.tray
        self.jackpot = opening.jackpot
        self._drop = self._fees = 0
        self.fund: SharedFund | None = None  # holds the jackpot, once the table has joined it

    def join(self, fund: SharedFund) -> None:
        if self.fund is None:
            fund.take_over(self.jackpot, self._jackpot_unposted)
            self.fund = fund

    def restock(self, about_to_leave: int, *, is_opening: bool) -> int:
        """The fill that the tray needs; or, if negative, the credit. A day opens near par."""
        left, par = self.tray - about_to_leave, self._par
        cents = 0
        if left < par // 3:
            cents = round_up(par + par // 2 - left, _SLIP_UNIT)
        elif left > (par if is_opening else 2 * par):
            cents = round_up(par - left, _SLIP_UNIT)
        self.tray += cents
        return cents

    def sell(self, cents: int, *, on_credit: bool = False) -> None:
        self.tray -= cents
        self._drop += 0 if on_credit else cents

    def take(self, gains: Mapping[str, int]) -> None:
        self.tray += gains["tray"]
        self.jackpot += gains["jackpot"]
        self._fees += gains["fees"]

    def count(
        self, shift: Shift, rng: Random, variance_rate: float, *, is_last: bool
    ) -> list[Check]:
        """End a shift or day. Chips that go missing stay missing, so a variance shows once."""
        expected = {"opener": self._opener, "tray": self.tray, "drop": self._drop}
        if self._table.has_fee_box:
            expected["fees"] = self._fees
        if self._table.has_jackpot and self.fund is None:
            expected["jackpot"] = self.jackpot + self._jackpot_unposted
        counted = dict(expected)
        if rng.random() < variance_rate:
            place = rng.choice(self._can_be_out(list(expected), shift.day, is_last=is_last))
            cents = rng.choice(_VARIANCES)
            cents = cents if min(expected[place], self.tray) + cents >= 0 else -cents
            counted[place] += cents
            if place == "opener":
                counted["tray"] = expected["tray"] = self.tray + cents
        counted = {place: max(cents, 0) for place, cents in counted.items()}
        if self._opener < 0:  # the books had a negative tray, which no count can agree with
            counted["tray"] = expected["tray"] = self.tray + counted["opener"] - self._opener
        self._opener = self.tray = counted["tray"]
        self._jackpot_unposted = counted.get("jackpot", 0) - self.jackpot
        self._drop = self._fees = 0
        return [
            Check(self._table.name, place, cents, counted[place], shift.name)
            for place, cents in expected.items()
        ]

    def _can_be_out(self, places: list[str], day: str, *, is_last: bool) -> list[str]:
        if not self._table.is_logged_on(
            day
        ):  # its win comes from its counts, so those cannot be wrong
            return ["opener"] if self._table.is_banked else ["opener", "tray"]
        # A jackpot's variance would change later awards, so only the last count may have one.
        return [place for place in places if place != "jackpot" or is_last]
