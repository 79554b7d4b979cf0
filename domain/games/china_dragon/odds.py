"""What a China Dragon table is worth: its fees, since the house has no hand."""

from domain.games.china_dragon import GAME
from domain.games.china_dragon.rules import ChinaDragonRules
from domain.games.worth import GameOdds, OddsFigure, Worth
from domain.settings import Settings


def worth(settings: Settings) -> Worth:
    fee = ChinaDragonRules.stored(settings).fee
    rows = [
        [
            OddsFigure("players", "count", players),
            OddsFigure("fee", "money", fee),
            OddsFigure("fees_per_hand", "money", players * fee),
            OddsFigure("fees_per_100_hands", "money", 100 * players * fee),
        ]
        for players in GAME.player_counts
    ]
    return Worth(rows, ["The house has no hand. It earns the fee, whoever wins the pot."])


ODDS = GameOdds(worth)
