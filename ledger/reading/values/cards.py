"""Cards as people write them, read into their stored spelling."""

import re

from domain.cards import JOKER, RANKS, SUITS
from domain.problems import refusal
from ledger.reading.cells import Memo, excerpt

_RANK_WORDS = "ace two three four five six seven eight nine ten jack queen king"
_SUIT_WORDS = ("club ♣ ♧", "diamond ♦ ♢", "heart ♥ ♡", "spade ♠ ♤")
_RANKS = {
    **{rank.lower(): rank for rank in RANKS},
    **dict(zip(_RANK_WORDS.split(), RANKS, strict=True)),
    "10": "T",
    "deuce": "2",
}
_SUITS = {
    spelling: suit
    for suit, words in zip(SUITS, _SUIT_WORDS, strict=True)
    for spelling in (suit, *words.split(), f"{words.split()[0]}s")
}
_CARDS = {
    **_RANKS,
    **{word + sign: rank + suit for word, rank in _RANKS.items() for sign, suit in _SUITS.items()},
    "x": JOKER,
    "joker": JOKER,
}
_STORED_CARD = f"(?:[{RANKS}][{SUITS}]?|{JOKER})"
_STORED = re.compile(f"(?:{_STORED_CARD}(?: {_STORED_CARD})*)?")
_BETWEEN_CARDS = re.compile(r"[\s,;/|\u2013-]+")
# "of" in "ace of spades", and the selectors that make a suit's sign an emoji
_WITHIN_CARD = re.compile(r" of |[\ufe0e\ufe0f]", re.IGNORECASE)
_DATE = re.compile(r"[0-9]{4}|[0-9]:[0-9]")


def read_cards(text: str) -> str:
    if _STORED.fullmatch(text):
        return text
    joined = _WITHIN_CARD.sub("", " ".join(text.split()))
    words = [word for word in _BETWEEN_CARDS.split(joined) if word]
    unknown = [word for word in words if word.lower() not in _CARDS]
    if unknown and _DATE.search(text):
        raise refusal(
            f"'{excerpt(text)}' is not cards; a spreadsheet may have made a date of them",
            "Format the column as text and type the cards again.",
        )
    if unknown or (text.strip() and not words):
        raise refusal(
            f"'{excerpt(unknown[0] if unknown else text)}' is not a card",
            "Write A, 2 to 10, J, Q, K or X, with an optional suit and spaces between: Ah 10s X.",
        )
    return " ".join(_CARDS[word.lower()] for word in words)


CARDS = Memo(read_cards)
