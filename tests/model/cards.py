"""Cards as the play log spells them."""

from functools import cache
from typing import NamedTuple

RANKS = "A23456789TJQK"
JOKER = 0
CHINA_DRAGON_DECK = ("A", "2", "3") * 16 + ("X",) * 3
DYNAMITE_DECK = tuple(rank + suit for rank in RANKS for suit in "cdhs")


class Card(NamedTuple):
    rank: int  # ace is 1, king 13
    suit: str  # empty where it was not logged

    def could_be(self, other):
        suits_agree = self.suit == other.suit or not self.suit or not other.suit
        return self.rank == other.rank and suits_agree


@cache
def read_card(text):
    text = text.upper().replace("10", "T")
    if text in ("X", "JOKER"):
        return Card(JOKER, "")
    return Card(RANKS.index(text[0]) + 1, text[1:])


def read_cards(text):
    return [read_card(word) for word in text.split()]


def ranks_of(cards):
    return sorted(card.rank for card in cards)
