"""China Dragon: players contest a pot with five-card totals, and the house takes a fee."""

from domain.entries.actions import ACTIONS, Action
from domain.games.china_dragon.events import CardBurnt
from domain.games.game import Game

ACTIONS.register(Action("burn", CardBurnt, "a card is burnt", ("burn card",)))

GAME = Game(
    name="china-dragon",
    title="China Dragon",
    rules=f"{__name__}.rules:ChinaDragonRules",
    first_edition=f"{__name__}.first_edition:FirstChinaDragonRules",
    actions=frozenset({"ante", "fee", "deal", "bet", "fold", "burn", "fury", "payout"}),
    player_counts=range(2, 8),
    paid_before_seating=("fee",),
    has_fee_box=True,
    odds=f"{__name__}.odds:ODDS",
)
