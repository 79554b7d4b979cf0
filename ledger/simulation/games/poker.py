"""Dealing limit hold'em, and what its dealers get wrong. Chance picks the winners."""

from collections.abc import Mapping
from typing import ClassVar

from domain.cards import RANKS, SUITS
from domain.settings import Settings
from ledger.simulation.round import Mistake, Planted, Round, Step

_BIG_BLIND = 2_00
_STREETS = ((3, 1), (1, 2), (1, 2))  # the cards for the board, and the bet in big blinds
_FOLD_CHANCE = 0.35
_SPLIT_CHANCE = 0.05
_JACKPOT_CHANCE = 0.01
_JACKPOT_SHARE = 10  # a high hand wins one part in this many
_SLIP = 1_00  # the size of a mistake


class Poker(Round):
    DECK = tuple(rank + suit for rank in RANKS for suit in SUITS)
    USUAL_PLAYERS = range(3, 10)
    MOST_PLAYERS = 10

    @staticmethod
    def ante_for(rules: Settings, boldness: int) -> int:
        return _BIG_BLIND

    def deal(self) -> None:
        self.shows_payouts = True  # in every style, since no card settles a hand
        players = list(self.antes)
        button = self.rng.randrange(len(players))
        small, big, *others = players[button:] + players[:button]
        blinds = {small: _BIG_BLIND // 2, big: _BIG_BLIND}
        self.steps += [Step("blind", player, cents) for player, cents in blinds.items()]
        self.steps += [Step("deal", player, None, " ".join(self.draw(2))) for player in players]
        self._staying = [small, big, *others]
        self._call([*others, small], _BIG_BLIND, blinds)
        self._saw_flop = len(self._staying) > 1
        for cards, big_blinds in _STREETS:
            if len(self._staying) > 1:
                first, *rest = self._staying
                self.steps.append(Step("deal", cards=" ".join(self.draw(cards))))
                self.steps.append(Step("bet", first, big_blinds * _BIG_BLIND))
                self._call(rest, big_blinds * _BIG_BLIND, {})

    def _call(self, players: list[str], bet: int, posted: Mapping[str, int]) -> None:
        for player in players:
            if self.rng.random() < _FOLD_CHANCE:
                self.fold(player)
                self._staying.remove(player)
            else:
                self.steps.append(Step("bet", player, bet - posted.get(player, 0)))

    def settle(self) -> None:
        left = self.total("blind", "bet")
        if self._saw_flop:
            rake = self._most_rake(left, rounded_up_by=0)
            drop = min(self.rules["jackpot_drop"] or 0, left - rake)
            taken = {"rake": rake, "jackpot-drop": drop}
            self.steps += [Step(action, "", cents) for action, cents in taken.items() if cents]
            left -= rake + drop
        is_split = len(self._staying) > 1 and self.rng.random() < _SPLIT_CHANCE
        winners = self.rng.sample(self._staying, 1 + is_split)
        share, odd_cents = divmod(left, len(winners))
        self.steps += [Step("payout", winner, share) for winner in winners]
        self.steps[-1].cents = share + odd_cents
        if self.jackpot >= _JACKPOT_SHARE and self.rng.random() < _JACKPOT_CHANCE:
            self.steps.append(Step("jackpot-payout", winners[0], self.jackpot // _JACKPOT_SHARE))

    def _most_rake(self, pot: int, rounded_up_by: int) -> int:
        rake = int(pot * self.rules["rake_percent"] + rounded_up_by) // 100_00
        return rake if self.rules["rake_cap"] is None else min(rake, self.rules["rake_cap"])

    def overpay(self, player: str) -> Planted:
        due = self.total("payout")
        self.steps.append(Step("payout", player, _SLIP))
        return Planted("wrong-payout", None, due, due + _SLIP)

    def _take_too_much(self, action: str, allowed: int) -> Planted | None:
        """The winner bears it, so that the pot still adds up."""
        payout = self.steps_of("payout")[0]
        more = allowed + _SLIP - self.total(action)
        if (payout.cents or 0) < more:
            return None
        payout.cents = (payout.cents or 0) - more
        self.steps.insert(self.steps.index(payout), Step(action, "", more))
        return Planted(f"wrong-{action}", None, allowed, allowed + _SLIP)

    def _wrong_rake(self) -> Planted | None:
        return self._take_too_much("rake", self._most_rake(self.total("blind", "bet"), 99_99))

    def _wrong_drop(self) -> Planted | None:
        allowed = self.rules["jackpot_drop"]
        return None if allowed is None else self._take_too_much("jackpot-drop", allowed)

    IN_PLAY: ClassVar[Mapping[str, Mistake]] = {}
    IN_PAYING: ClassVar[Mapping[str, Mistake]] = {
        "wrong-rake": _wrong_rake,
        "wrong-jackpot-drop": _wrong_drop,
        "wrong-payout": lambda hand: hand.overpay(hand.steps_of("payout")[0].player),
    }


ROUND = Poker
