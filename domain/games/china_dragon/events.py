"""The rows that only China Dragon has."""

from domain.events import MovesNothing, Played


class CardBurnt(Played, MovesNothing, topic="CardBurnt/1"):
    """The card before the Fury was put aside. A log may show which it was."""

    cards: str | None = None
