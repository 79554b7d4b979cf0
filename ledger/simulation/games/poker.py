"""Dealing limit poker, and what its dealers get wrong. Chance picks an unranked winner."""

from collections import Counter
from collections.abc import Mapping
from typing import ClassVar

from domain.cards import RANKS, SUITS
from domain.games.poker.ranking import VARIANTS, best_five
from domain.settings import Settings
from ledger.simulation.round import Mistake, Planted, Round, Step

_BIG_BLIND = 2_00
_STREETS = ((3, 1), (1, 2), (1, 2))  # the cards for the board, and the bet in big blinds
_OWN_CARDS = {"omaha": 4}  # before the first bet; otherwise two
_FOLD_CHANCE = 0.35
_SPLIT_CHANCE = 0.05
_JACKPOT_CHANCE = 0.01
_JACKPOT_SHARE = 10  # a high hand wins one part in this many
_SLIP = 1_00  # the size of a mistake


class Poker(Round):
    DECK = tuple(rank + suit for rank in RANKS for suit in SUITS)
    USUAL_PLAYERS = range(3, 10)
    WINS_WHOLE_JACKPOT = False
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
        self._variant = self.rules.get("variant")
        self._held: dict[str, list[str]] = {player: [] for player in ("", *players)}
        self._deal_to(players, _OWN_CARDS.get(self._variant or "", 2))
        self._staying = [small, big, *others]
        self._call([*others, small], _BIG_BLIND, blinds)
        self._saw_flop = len(self._staying) > 1
        for cards, big_blinds in _STREETS:
            if len(self._staying) > 1:
                first, *rest = self._staying
                self._deal_to(self._staying if self._variant == "stud" else [""], cards)
                self.steps.append(Step("bet", first, big_blinds * _BIG_BLIND))
                self._call(rest, big_blinds * _BIG_BLIND, {})

    def _deal_to(self, players: list[str], count: int) -> None:
        """The player with no name is the board. A stud table may run out of cards."""
        for player in players if len(players) * count <= len(self._deck) else ():
            self._held[player] += (cards := self.draw(count))
            self.steps.append(Step("deal", player, None, " ".join(cards)))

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
            rake = self._most_rake(rounded_up_by=0)
            drop = min(self.rules["jackpot_drop"] or 0, self._called() - rake)
            taken = {"rake": rake, "jackpot-drop": drop}
            self.steps += [Step(action, "", cents) for action, cents in taken.items() if cents]
            left -= rake + drop
        winners = self._winners()
        share, odd_cents = divmod(left, len(winners))
        self.steps += [Step("payout", winner, share) for winner in winners]
        self.steps[-1].cents = share + odd_cents
        if self.jackpot >= _JACKPOT_SHARE and self.rng.random() < _JACKPOT_CHANCE:
            self.steps.append(Step("jackpot-payout", winners[0], self.jackpot // _JACKPOT_SHARE))

    def _is_ranked(self) -> bool:
        variant, board = VARIANTS.get(self._variant or ""), self._held[""]
        is_shown = variant and all(variant.is_showdown(self._held[p], board) for p in self._staying)
        return bool(is_shown) and self.shows_cards and len(self._staying) > 1

    def _winners(self) -> list[str]:
        if not self._is_ranked():
            is_split = len(self._staying) > 1 and self.rng.random() < _SPLIT_CHANCE
            return self.rng.sample(self._staying, 1 + is_split)
        variant, board = VARIANTS[self._variant or ""], self._held[""]
        hands = {p: best_five(variant, self._held[p], board).strength for p in self._staying}
        return [player for player in hands if hands[player] == min(hands.values())]

    def _called(self) -> int:
        """The pot, without a last bet that nobody matched."""
        stakes: Counter[str] = Counter()
        for step in (*self.steps_of("blind"), *self.steps_of("bet")):
            stakes[step.player] += step.cents or 0
        *_, second, highest = sorted(stakes.values())
        return stakes.total() - (highest - second)

    def _most_rake(self, rounded_up_by: int) -> int:
        rake = int(self._called() * self.rules["rake_percent"] + rounded_up_by) // 100_00
        return rake if self.rules["rake_cap"] is None else min(rake, self.rules["rake_cap"])

    def overpay(self, player: str) -> Planted:
        """A hand that is not ranked shows only that too much was paid, unless the player folded."""
        is_named = self._is_ranked() or player in self.folded
        payouts = self.steps_of("payout", player if is_named else None)
        due = sum(step.cents or 0 for step in payouts)
        self.steps.append(Step("payout", player, _SLIP))
        return Planted("wrong-payout", player if is_named else None, due, due + _SLIP)

    def _overpay_the_winner(self) -> Planted | None:
        payout, *others = self.steps_of("payout")
        return None if others else self.overpay(payout.player)

    def _take_too_much(self, action: str, allowed: int) -> Planted | None:
        """The mistake comes out of the winner's payout, so that the pot still adds up."""
        payout, *others = self.steps_of("payout")
        more = allowed + _SLIP - self.total(action)
        if others or self._called() < self.total("rake", "jackpot-drop") + more:
            return None
        payout.cents = (payout.cents or 0) - more
        self.steps.insert(self.steps.index(payout), Step(action, "", more))
        return Planted(f"wrong-{action}", None, allowed, allowed + _SLIP)

    def _wrong_rake(self) -> Planted | None:
        return self._take_too_much("rake", self._most_rake(99_99))

    def _wrong_drop(self) -> Planted | None:
        allowed = self.rules["jackpot_drop"]
        return None if allowed is None else self._take_too_much("jackpot-drop", allowed)

    IN_PLAY: ClassVar[Mapping[str, Mistake]] = {}
    IN_PAYING: ClassVar[Mapping[str, Mistake]] = {
        "wrong-rake": _wrong_rake,
        "wrong-jackpot-drop": _wrong_drop,
        "wrong-payout": _overpay_the_winner,
    }


ROUND = Poker
