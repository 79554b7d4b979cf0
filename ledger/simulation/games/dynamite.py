"""Dealing Dynamite, and what its dealers get wrong."""

from collections.abc import Mapping, Sequence
from typing import ClassVar

from domain.cards import RANK_VALUES, RANKS, SUITS
from domain.games.dynamite.three_card_low import low_of
from domain.ids import DEALER
from domain.settings import Settings
from ledger.simulation.round import Mistake, Planted, Round, Step, impossible, restake

_PLAYER_KEEPS = 6
_PLAYER_STANDS_ON = 8
_FOLD_CHANCES = (0.9, 0.3, 0.0, 0.0)  # by the number of cards worth keeping


def _keepers(cards: Sequence[str], highest: int) -> list[str]:
    """One card of each rank up to `highest`."""
    return list({card[0]: card for card in cards if RANK_VALUES[card[0]] <= highest}.values())


def _player_keeps(cards: Sequence[str]) -> list[str]:
    made = _keepers(cards, _PLAYER_STANDS_ON)
    return made if len(made) == 3 else _keepers(made, _PLAYER_KEEPS)


class Dynamite(Round):
    DECK = tuple(rank + suit for rank in RANKS for suit in SUITS)
    USUAL_PLAYERS = range(2, 7)
    MOST_PLAYERS = 6

    @staticmethod
    def ante_for(rules: Settings, boldness: int) -> int:
        wanted: int = rules["ante"] * boldness
        return min(wanted, rules["max_ante"] or wanted)

    def deal(self) -> None:
        steps = self.steps
        for player, ante in self.antes.items():
            if self.rules["jackpot_bet"]:
                steps.append(Step("jackpot-bet", player, self.rules["jackpot_bet"]))
            steps.append(Step("ante", player, ante))
        held = self._held = {party: self.draw(3) for party in (*self.antes, DEALER)}  # still in
        steps += [Step("deal", party, None, " ".join(cards)) for party, cards in held.items()]
        keeps = {}
        for player, ante in self.antes.items():
            kept = _player_keeps(held[player])
            if self.rng.random() < _FOLD_CHANCES[len(kept)]:
                self.fold(player)
                del held[player]
            else:
                steps.append(Step("bet", player, 2 * ante))
                keeps[player] = kept
        keeps[DEALER] = _keepers(held[DEALER], self.rules["dealer_keeps"])
        for party, kept in keeps.items():
            if len(kept) < 3:
                self._replace(party, kept)

    def _replace(self, party: str, kept: list[str]) -> None:
        thrown = [card for card in self._held[party] if card not in kept]
        drawn = self.draw(len(thrown))
        price = None if party == DEALER else len(drawn) * self.rules["card_price"]
        self.steps.append(Step("discard", party, None, " ".join(thrown)))
        self.steps.append(Step("draw", party, price, " ".join(drawn)))
        self._held[party] = kept + drawn

    def settle(self) -> None:
        lows = self._lows = {party: low_of(cards) for party, cards in self._held.items()}
        antes = {step.player: step.cents or 0 for step in self.steps if step.action == "ante"}
        house = lows[DEALER].order
        for step in self.steps_of("bet"):
            low, ante, bet = lows[step.player], antes[step.player], step.cents or 0
            paid = 0
            if low.order < house:
                paid = ante + bet + ante + bet * self.rules["paytable"][low.tier]
            elif low.order == house and self.rules["ties"] == "push" and not low.is_paired:
                paid = ante + bet
            self.steps.append(Step("payout", step.player, paid))
        bettors = {DEALER, *(step.player for step in self.steps_of("jackpot-bet"))}
        playing = [party for party in lows if party in bettors or not self.rules["jackpot_bet"]]
        holders = [party for party in playing if lows[party].tier == "dynamite"]
        stays = holders == [DEALER] and self.rules["dealer_jackpot"] == "carry-over"
        if len(holders) == 1 and not stays and self._prize():
            self.steps.append(Step("jackpot-payout", holders[0], self._prize()))

    def _prize(self) -> int:
        given = [step.cents or 0 for step in self.steps if step.action in ("jackpot-bet", "draw")]
        return max(self.jackpot + sum(given) - sum(map(self.reserved, given)), 0)

    def _wrong_ante(self) -> Planted | None:
        step, half = self.any_step("ante"), self.rules["ante"] // 2
        if step is None or not half:
            return None
        step.cents = half
        for bet in self.steps_of("bet", step.player):
            bet.cents = 2 * half
        return Planted("wrong-ante", step.player, self.rules["ante"], half)

    def _wrong_bet(self) -> Planted | None:
        step = self.any_step("bet")
        return restake("wrong-bet", step, self.antes[step.player]) if step else None

    def _wrong_card_price(self) -> Planted | None:
        step, price = self.any_step("draw"), self.rules["card_price"]
        # With no cards logged, one card too many shows only when it makes four.
        if step is None or not (self.shows_cards or step.cents == 3 * price):
            return None
        return restake("wrong-card-price", step, (step.cents or 0) + price)

    def _dealer_stands_pat(self) -> Planted | None:
        if not (self.shows_cards and self.steps_of("discard", DEALER)):
            return None
        discard = self.steps[-2]  # the dealer draws last
        del self.steps[-2:]
        self._held[DEALER] = self.steps_of("deal", DEALER)[0].cards.split()
        ranks = sorted((card[0] for card in discard.cards.split()), key=RANKS.index)
        return Planted("wrong-dealer-draw", DEALER, " ".join(ranks), "")

    def _card_twice(self) -> Planted | None:
        """A folded player's card is logged as the one beside it."""
        if not (self.shows_cards and self.folded):
            return None
        [deal] = self.steps_of("deal", self.rng.choice(self.folded))
        first, second, _ = deal.cards.split()
        seen = " ".join(step.cards for step in self.steps if step.action in ("deal", "draw"))
        if seen.count(second[0]) == len(SUITS):  # a fifth of the rank would be a second fault
            return None
        deal.cards = f"{first} {second} {second}"
        return impossible(f"{second} more than once")

    def _wrong_payout(self) -> Planted | None:
        if self.shows_cards:
            return self.mispay()
        # With no cards logged, the ledger knows only what a folded player is due.
        return self.overpay(self.rng.choice(self.folded)) if self.folded else None

    def _wrong_jackpot_payout(self) -> Planted | None:
        """The winner is paid half; or a 4-high is taken for an A-2-3."""
        if (award := self.any_step("jackpot-payout")) is not None:
            half = (award.cents or 0) // 2_00 * 1_00
            return restake("wrong-jackpot-payout", award, half) if half else None
        near = [
            party
            for party, low in self._lows.items()
            if low.tier == "four_high" and party != DEALER
        ]
        if not (self.shows_cards and near and (prize := self._prize())):
            return None
        self.steps.append(Step("jackpot-payout", near[0], prize))
        return Planted("wrong-jackpot-payout", near[0], 0, prize)

    IN_PLAY: ClassVar[Mapping[str, Mistake]] = {
        "wrong-ante": _wrong_ante,
        "wrong-jackpot-bet": lambda dealt: dealt.miscollect("wrong-jackpot-bet", "jackpot-bet"),
        "wrong-bet": _wrong_bet,
        "wrong-card-price": _wrong_card_price,
        "wrong-dealer-draw": _dealer_stands_pat,
        "impossible-cards": _card_twice,
        "out-of-order": lambda dealt: dealt.collect_late(
            "jackpot-bet", "the ante and jackpot bet", "the play bet or fold"
        ),
    }
    IN_PAYING: ClassVar[Mapping[str, Mistake]] = {
        "wrong-payout": _wrong_payout,
        "wrong-jackpot-payout": _wrong_jackpot_payout,
    }


ROUND = Dynamite
