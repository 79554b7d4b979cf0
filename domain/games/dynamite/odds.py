"""What a Dynamite table is worth, heads-up against a player who always chooses best."""

from collections import Counter
from collections.abc import Iterator
from decimal import Decimal
from fractions import Fraction
from typing import NamedTuple

from domain.games.dynamite.dealer_odds import Dealer
from domain.games.dynamite.draw_odds import DEALS, FULL_DECK, OUTCOMES, Draw, Start, starts
from domain.games.dynamite.rules import PAYTABLE, DynamiteRules
from domain.games.worth import GameOdds, OddsFigure, Worth, percentage
from domain.money import dollars
from domain.settings import Settings

# With these `dealer_keeps`, the usual paytable favours the house even when cards are free and ties
# push. Lower odds, lost ties or a price on cards can only leave the player's bets worth less.
SAFE_DEALER_KEEPS = range(5, 8)


class Expectation(NamedTuple):
    """For one hand. Results are chances that add up to 1."""

    house_edge: Fraction  # in antes, on the ante and play bet
    cards_bought: Fraction
    wins: dict[str, Fraction]  # by tier
    tie: Fraction
    fold: Fraction
    dealer_alone: Fraction  # holds the only A-2-3

    @property
    def loss(self) -> Fraction:
        return 1 - sum(self.wins.values()) - self.tie - self.fold


def _return(draw: Draw, rules: DynamiteRules) -> int:
    """The antes that come back, of the three staked, over all OUTCOMES."""
    won = sum([ways * (4 + 2 * rules.paytable[tier]) for tier, ways in draw.wins.items()])
    return won + (3 * draw.ties if rules.ties == "push" else 0)


def best_play(rules: DynamiteRules) -> Iterator[tuple[Start, Draw | None]]:
    """Each dealt hand with its best draw at the least ante, or None where folding is better."""

    def gain(draw: Draw) -> int:
        cost = 3 * rules.ante + (3 - len(draw.kept)) * rules.card_price
        return _return(draw, rules) * rules.ante - cost * OUTCOMES

    for start in starts(rules.dealer_keeps):
        best = max(start.draws, key=gain)
        yield start, best if gain(best) > -rules.ante * OUTCOMES else None


def expectation(rules: DynamiteRules) -> Expectation:
    ways: Counter[str] = Counter()
    for start, draw in best_play(rules):
        if draw is None:
            figures = {"edge": OUTCOMES, "fold": OUTCOMES}
        else:
            figures = {
                "edge": 3 * OUTCOMES - _return(draw, rules),
                "cards": (3 - len(draw.kept)) * OUTCOMES,
                "tie": draw.ties,
                "both": draw.dynamite_ties,
                **draw.wins,
            }
        for name, figure in figures.items():
            ways[name] += start.ways * figure

    def mean(name: str) -> Fraction:
        return Fraction(ways[name], DEALS * OUTCOMES)

    # The player's choices do not depend on the dealer's cards, so overall they do not affect them.
    dealer = Dealer(FULL_DECK, rules.dealer_keeps)
    dealer_dynamite = Fraction(dealer.beats_and_ties(0, 1, 2)[1], dealer.deals)
    wins = {tier: mean(tier) for tier in PAYTABLE}
    return Expectation(
        mean("edge"), mean("cards"), wins, mean("tie"), mean("fold"), dealer_dynamite - mean("both")
    )


def worth(settings: Settings) -> Worth:
    rules = DynamiteRules.stored(settings)
    hand = expectation(rules)
    return Worth([_figures(hand, rules)], _notes(hand, rules))


def _figures(hand: Expectation, rules: DynamiteRules) -> list[OddsFigure]:
    def share(name: str, value: Fraction) -> OddsFigure:
        return OddsFigure(f"{name}_percent", "percent", percentage(value))

    house_win = hand.house_edge * rules.ante
    to_jackpot = rules.jackpot_bet + hand.cards_bought * rules.card_price
    to_house = hand.dealer_alone if rules.dealer_jackpot == "house" else Fraction(0)
    to_player = hand.wins["dynamite"]  # an A-2-3 that wins is the only one
    return [
        OddsFigure("ante", "money", rules.ante),
        share("house_edge", hand.house_edge),
        share("player_total_cost", (house_win + to_jackpot) / rules.ante),
        OddsFigure("house_win_per_100_hands", "money", round(100 * house_win)),
        OddsFigure("into_jackpot_per_100_hands", "money", round(100 * to_jackpot)),
        *(share(f"wins_with_{tier}", chance) for tier, chance in hand.wins.items()),
        share("ties", hand.tie),
        share("loses", hand.loss),
        share("folds", hand.fold),
        share("jackpot_to_player", to_player),
        share("jackpot_to_house", to_house),
        OddsFigure("hands_per_jackpot", "count", round(1 / (to_player + to_house))),
    ]


def _notes(hand: Expectation, rules: DynamiteRules) -> list[str]:
    odds = ", ".join(f"{tier.replace('_', ' ')} {rules.paytable[tier]}:1" for tier in PAYTABLE)
    method = (
        "Exact, for one player who folds and draws as well as can be. The edge is a share of the"
        " ante, won on the ante and play bet. The player's total cost adds the"
        f" {dollars(rules.jackpot_bet)} jackpot bet and cards at {dollars(rules.card_price)},"
        " which go to the jackpot. Its prize is in neither figure."
    )
    warning = ["These rules lose the house money."] if hand.house_edge < 0 else []
    return [*warning, f"Paytable: {odds}.", method]


def house_loss(settings: Settings) -> Decimal | None:
    rules = DynamiteRules.stored(settings)
    is_usual_or_less = all(rules.paytable[tier] <= odds for tier, odds in PAYTABLE.items())
    if is_usual_or_less and rules.dealer_keeps in SAFE_DEALER_KEEPS:
        return None
    edge = expectation(rules).house_edge
    return percentage(-edge) if edge < 0 else None


ODDS = GameOdds(worth, house_loss)
