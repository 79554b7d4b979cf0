"""A table with no hand log. Its chips move as at any other, and only its slips are written."""

from collections.abc import Callable
from random import Random

from domain.house.house import Table
from ledger.simulation.cashiers import CREDIT_PLAYERS
from ledger.simulation.chips import Chips
from ledger.simulation.fund import PlayTime
from ledger.simulation.people import People
from ledger.simulation.play_log import PlayLog
from ledger.simulation.schedule import Slot

_BUY_INS = (40_00, 60_00, 100_00, 100_00, 200_00, 200_00, 300_00, 500_00)
_MARKERS = (500_00, 1_000_00)
_KEPT_PERCENTS = (0, 0, 25, 50, 75, 100, 125, 150, 225)  # of a buy-in: the house holds a sixth
_VISITS = (1, 4)
_RATED_CHANCE = 0.3
_MARKER_CHANCE = 0.03
_AWARD_CHANCE = 0.01
_CHIP = 1_00
_PLAY_ENDS = 0.85  # as a share of a slot
_UNRATED = "anon"


class UnloggedTable:
    def __init__(
        self, table: Table, chips: Chips, rng: Random, people: People, log: PlayLog
    ) -> None:
        self._table = table
        self._chips = chips
        self._rng = rng
        self._people = people
        self._log = log
        self._is_opening = False

    def begin_day(self) -> None:
        self._is_opening = True

    def play(self, slot: Slot, may_lend_to: Callable[[str], bool]) -> None:
        """A spell of play: a few people buy chips, win or lose, and go to the cage."""
        rng, log, table, chips = self._rng, self._log, self._table, self._chips
        borrowers = list(filter(may_lend_to, CREDIT_PLAYERS))
        visits = [self._visit(borrowers) for _ in range(rng.randint(*_VISITS))]
        bought = [cents for _, _, cents in visits]
        fees = rng.randint(3, 8) * _CHIP * table.has_fee_box  # for each visit
        wagered = rng.randint(1, 4) * _CHIP * table.has_jackpot  # on the jackpot, for each visit
        kept = self._outcome([cents - fees - wagered for cents in bought])
        won = sum(bought) - (fees + wagered) * len(visits) - sum(kept)

        leaving = sum(bought) + max(-won, 0)
        if restocked := chips.restock(leaving, is_opening=self._is_opening):
            action = "fill" if restocked > 0 else "credit"
            log.slip(slot.opens, action, table.name, "", abs(restocked))
        self._is_opening = False
        ends = slot.opens + slot.seconds * _PLAY_ENDS
        kept[0] += self._award(slot, visits[0][0])
        for (player, action, cents), left in zip(visits, kept, strict=True):
            if player != _UNRATED:
                log.slip(slot.opens, action, table.name, player, cents)
            chips.sell(cents, on_credit=action == "marker")
            if left:
                log.slip(rng.uniform(slot.opens + 1, ends), "cash-out", "", player, left)
        chips.take({"tray": won, "fees": fees * len(visits), "jackpot": wagered * len(visits)})
        if chips.fund:
            chips.fund.give_unlogged(wagered * len(visits))

    def _award(self, slot: Slot, player: str) -> int:
        """Now and then somebody wins the whole jackpot."""
        fund, now = self._chips.fund, PlayTime(int(slot.opens), int(slot.opens))
        if fund and now.second <= fund.paying_until:
            return 0
        prize = fund.meter_at(now) if fund else self._chips.jackpot
        if not (prize > 0 and self._table.has_jackpot and self._rng.random() < _AWARD_CHANCE):
            return 0
        self._log.slip(slot.opens, "jackpot-payout", self._table.name, player, prize)
        self._chips.jackpot = 0
        if fund:
            fund.pay(now, prize, is_whole=True)
        return prize

    def _visit(self, borrowers: list[str]) -> tuple[str, str, int]:
        """Who comes, how they get their chips, and how many."""
        rng = self._rng
        if borrowers and rng.random() < _MARKER_CHANCE:
            return rng.choice(borrowers), "marker", rng.choice(_MARKERS)
        player = self._people.passer_by() if rng.random() < _RATED_CHANCE else _UNRATED
        return player, "buy-in", rng.choice(_BUY_INS)

    def _outcome(self, staked: list[int]) -> list[int]:
        """What each leaves with. Where the house does not bank, they win only from each other."""
        if not self._table.is_banked:
            return self._rng.sample(staked, len(staked))
        percents = self._rng.choices(_KEPT_PERCENTS, k=len(staked))
        return [
            cents * percent // 100 // _CHIP * _CHIP
            for cents, percent in zip(staked, percents, strict=True)
        ]
