"""Dynamite: each player plays the house at three-card low, and everyone plays for the jackpot."""

from domain.games.game import Game

_DEALER_ACTIONS = frozenset({"deal", "discard", "draw", "jackpot-payout"})

GAME = Game(
    name="dynamite",
    title="Dynamite",
    rules=f"{__name__}.rules:DynamiteRules",
    first_edition=f"{__name__}.first_edition:FirstDynamiteRules",
    actions=_DEALER_ACTIONS | {"jackpot-bet", "ante", "bet", "fold", "payout"},
    player_counts=range(1, 7),
    paid_before_seating=("jackpot-bet",),
    dealer_actions=_DEALER_ACTIONS,
    is_banked=True,
    whole_settings=("paytable", "dealer_keeps"),
    odds=f"{__name__}.odds:ODDS",
)
