"""How ids are matched, and the stable ids that the ledger gives entries."""

import unicodedata
from functools import lru_cache

MOST_ID_CHARACTERS = 64
DEALER = "dealer"
ANONYMOUS = "anon"
_MOST_SERIAL_DIGITS = 18  # fits a 64-bit column
_ESCAPES = {code: f"%{code:02x}" for code in (*range(0x20), *range(0x7F, 0xA0), *b"%/~")}


def tidy(name: str) -> str:
    """An id as it is stored: accents composed, no surrounding spaces."""
    return unicodedata.normalize("NFC", name).strip()


@lru_cache(maxsize=4096)
def id_key(name: str) -> str:
    """The key by which ids match, whatever their case, accents' form and surrounding spaces."""
    return unicodedata.normalize("NFC", tidy(name).casefold())


def is_anonymous(player: str) -> bool:
    return player == ANONYMOUS or player.startswith("anon:")


def serial_number(label: str) -> int | None:
    """The value of a whole-number hand id or ref."""
    is_number = label.isascii() and label.isdigit() and len(label) <= _MOST_SERIAL_DIGITS
    return int(label) if is_number else None


@lru_cache(maxsize=4096)
def label_key(label: str) -> str:
    """The key of a hand id or ref. 007 is 7, because a spreadsheet drops the zeros."""
    number = serial_number(label.strip())
    return id_key(label) if number is None else str(number)


def entry_id(kind: str, *keys: str) -> str:
    """An id such as `hand/cd1/2026-03-01/7`. It names the entry's stream in the log."""
    return "/".join([kind, *[key.translate(_ESCAPES) for key in keys]])


def hand_entry_id(table: str, day: str, hand: str) -> str:
    return entry_id("hand", id_key(table), day, label_key(hand))
