"""The games that can be simulated. To add one, write its module and list it here."""

from ledger.simulation.games.china_dragon import ChinaDragon
from ledger.simulation.games.dynamite import Dynamite
from ledger.simulation.round import Round

ROUNDS: dict[str, type[Round]] = {"china-dragon": ChinaDragon, "dynamite": Dynamite}
