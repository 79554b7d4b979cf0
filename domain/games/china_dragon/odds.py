"""What a China Dragon table is worth: its fees, since the house has no hand."""

from domain.games.china_dragon import GAME
from domain.games.china_dragon.rules import Rules
from domain.games.worth import Figure, GameOdds, Worth
from domain.settings import Settings


def worth(settings: Settings) -> Worth:
    fee = Rules.stored(settings).fee
    rows = [
        [
            Figure("players", "count", players),
            Figure("fee", "money", fee),
            Figure("fees_per_hand", "money", players * fee),
            Figure("fees_per_100_hands", "money", 100 * players * fee),
        ]
        for players in GAME.player_counts
    ]
    return Worth(rows, ["The house has no hand. It earns the fee, whoever wins the pot."])


ODDS = GameOdds(worth)
