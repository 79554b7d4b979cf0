"""Dealing China Dragon, and what its dealers get wrong."""

from collections.abc import Mapping
from typing import ClassVar

from domain.cards import JOKER
from domain.games.china_dragon.rules import points
from ledger.simulation.round import Mistake, Planted, Round, Step, impossible, restake

# Before each bet: its size in antes, and the total with which a player always stays in.
_BETS = ((1, 6), (1, 5), (2, 8))
_FOLD_CHANCE_A_POINT = 0.2  # for each point below that total


class ChinaDragon(Round):
    DECK = tuple("A23" * 16 + JOKER * 3)
    USUAL_PLAYERS = range(2, 7)
    MOST_PLAYERS = 7

    def deal(self) -> None:
        steps = self.steps
        for player, ante in self.antes.items():
            steps.append(Step("ante", player, ante))
            if self.rules["fee"]:
                steps.append(Step("fee", player, self.rules["fee"]))
        self._held: dict[str, list[str]] = {player: [] for player in self.antes}  # those still in
        self._fury = JOKER  # which kills nothing, as if it were not turned yet
        self._give(3)
        self._bet(*_BETS[0])
        if len(self._held) > 1:
            [self._fury] = self.draw(1)
            steps.append(Step("fury", cards=self._fury))
            self._bet(*_BETS[1])
        if len(self._held) > 1:
            self._give(2)
            self._bet(*_BETS[2])

    def _give(self, count: int) -> None:
        for player, held in self._held.items():
            cards = self.draw(count)
            held += cards
            self.steps.append(Step("deal", player, None, " ".join(cards)))

    def _bet(self, antes: int, good_total: int) -> None:
        for player, held in list(self._held.items()):
            if len(self._held) == 1:
                return
            short = good_total - points(held, self._fury)
            if short > 0 and self.rng.random() < short * _FOLD_CHANCE_A_POINT:
                self.fold(player)
                del self._held[player]
            else:
                self.steps.append(Step("bet", player, antes * self.rules["ante"]))

    def settle(self) -> None:
        totals = {player: points(held, self._fury) for player, held in self._held.items()}
        best = max(totals.values())
        winners = [player for player, total in totals.items() if total == best]
        pot, chip = self.total("ante", "bet"), self.rules["chip"]
        shares = dict.fromkeys(winners, pot // (chip * len(winners)) * chip)
        left = pot - sum(shares.values())
        for player in winners[: left // chip]:
            shares[player] += chip
        shares[winners[0]] += left % chip
        self.steps += [Step("payout", player, cents) for player, cents in shares.items()]

    def _wrong_ante(self) -> Planted | None:
        step = self.any_step("ante")
        return restake("wrong-ante", step, 2 * self.rules["ante"]) if step else None

    def _wrong_bet(self) -> Planted | None:
        step, ante = self.any_step("bet"), self.rules["ante"]
        if step is None:
            return None
        return restake("wrong-bet", step, 2 * ante if step.cents == ante else ante)

    def _card_short(self) -> Planted | None:
        """Only a folded player's card is wrong, so that the cards still settle the hand."""
        if not (self.shows_cards and self.folded):
            return None
        deals = self.steps_of("deal", self.rng.choice(self.folded))
        deals[-1].cards = deals[-1].cards[:-2]
        count = sum(len(deal.cards.split()) for deal in deals)
        return impossible(f"{deals[-1].player} holds {count} cards")

    def _wrong_payout(self) -> Planted | None:
        planted = self.mispay()
        if self.shows_cards or len(self._held) == 1:
            return planted
        # With no cards the winner is unknown, and only the total can be wrong.
        return Planted("wrong-payout", None, self.total("ante", "bet"), self.total("payout"))

    IN_PLAY: ClassVar[Mapping[str, Mistake]] = {
        "wrong-ante": _wrong_ante,
        "wrong-fee": lambda dealt: dealt.miscollect("wrong-fee", "fee"),
        "wrong-bet": _wrong_bet,
        "impossible-cards": _card_short,
        "out-of-order": lambda dealt: dealt.collect_late("fee", "the ante and fee", "bet 1"),
    }
    IN_PAYING: ClassVar[Mapping[str, Mistake]] = {"wrong-payout": _wrong_payout}


ROUND = ChinaDragon
