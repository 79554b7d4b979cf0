"""Looks up the odds of a table's rules, for the games that can work them out."""

from pkgutil import resolve_name

from domain.games import GAMES
from domain.games.worth import GameOdds, Worth
from domain.problems import refusal
from domain.settings import Settings
from domain.steps import step, words


def worth_of(table_name: str, game: str, rules: Settings) -> Worth:
    if odds := _odds_of(game):
        return odds.worth(rules)
    raise refusal(
        f"table {table_name} plays {game}, whose odds are not worked out",
        f"Name a table that plays {' or '.join(name for name in GAMES if GAMES[name].odds)}.",
    )


def paytable_warning(table_name: str, game: str, rules: Settings) -> str | None:
    """A sentence, if the best play against these rules beats the house."""
    odds = _odds_of(game)
    if odds is None or (loss := odds.house_loss(rules)) is None:
        return None
    return words(
        f"{table_name}'s rules lose the house {loss}% of the ante a hand against the best play."
        " Check its paytable, and see: ",
        step("odds", table_name),
    )


def _odds_of(game: str) -> GameOdds | None:
    where = GAMES[game].odds if game in GAMES else None
    return resolve_name(where) if where else None
