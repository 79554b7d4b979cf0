"""The games. To add one, write its module and list it here."""

from domain.games.china_dragon import rules as china_dragon
from domain.games.dynamite import rules as dynamite
from domain.games.game import Game

GAMES: dict[str, Game] = {game.name: game for game in (china_dragon.GAME, dynamite.GAME)}
