"""Play order: text keys that sort entries by when they happened, not by when they arrived."""

from datetime import datetime
from functools import lru_cache

from domain.calendar import utc_text

AFTER_ALL_PLAY = "~"


@lru_cache(maxsize=16)  # each hand is asked for twice: to book it, and to fold it
def play_order(entry: str, day: str, at: str) -> str:
    """The sort key of an entry's start. At the same instant, hand 9 comes before hand 10."""
    return f"{day} {_in_utc(at)} {len(entry):04d}{entry}"


def moment_order(began: str, at: str) -> str:
    """Where one moment of a hand stands, given the play order at which the hand began.

    The moment stays in the hand's own gaming day. In a tie, the hand that began first comes first.
    """
    return f"{day_of(began)} {_in_utc(at)}{began[10:]}"


def count_order(day: str, shift_ends: str | None = None) -> str:
    """The sort key of a count, which comes after everything else in its day or shift."""
    return f"{day} {shift_ends}" if shift_ends else f"{day}~"


def instant_of(order: str) -> str:
    """A key that sorts just before everything that happened at the same instant as `order`."""
    return " ".join(order.split(" ", 2)[:2])


def day_of(order: str) -> str:
    return order[:10]


@lru_cache(maxsize=64)
def _in_utc(at: str) -> str:
    return utc_text(datetime.fromisoformat(at))
