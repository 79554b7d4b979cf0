"""The games. To add one, write its folder and list it here."""

from importlib import import_module

from domain.games.game import Game
from domain.registry import Registry

_FOLDERS = ("china_dragon", "dynamite", "poker")
GAMES: Registry[Game] = Registry(*(import_module(f"{__name__}.{name}").GAME for name in _FOLDERS))


def is_whole_number(setting: str) -> bool:
    """Whether a setting of the casino or of a table is stored as typed, and not in hundredths."""
    return setting in ("w2g_multiple", "filing_days") or any(
        setting in game.whole_settings for game in GAMES.values()
    )
