"""What a table's rules are worth. To add a game, write its module and list it here."""

from domain.games.china_dragon import odds as china_dragon
from domain.games.dynamite import odds as dynamite
from domain.games.worth import GameOdds, Worth
from domain.house import Settings
from domain.problems import refusal

ODDS: dict[str, GameOdds] = {"china-dragon": china_dragon.ODDS, "dynamite": dynamite.ODDS}


def worth_of(table_name: str, game: str, rules: Settings) -> Worth:
    if game not in ODDS:
        raise refusal(
            f"table {table_name} plays {game}, whose odds are not worked out",
            f"Name a table that plays {' or '.join(ODDS)}.",
        )
    return ODDS[game].worth(rules)


def paytable_warning(table_name: str, game: str, rules: Settings) -> str | None:
    """A sentence, if the best play against these rules beats the house."""
    loss = ODDS[game].house_loss(rules) if game in ODDS else None
    if loss is None:
        return None
    return (
        f"{table_name}'s rules lose the house {loss}% of the ante a hand against the best play."
        f" Check its paytable, and see: pitledger odds {table_name}"
    )
