"""How ids are matched, and the stable ids that the ledger gives entries."""

import re
import unicodedata
from functools import lru_cache

MOST_ID_CHARACTERS = 64
DEALER = "dealer"
ANONYMOUS = "anon"
_MOST_SERIAL_DIGITS = 18  # fits a 64-bit column
_RESERVED = re.compile(r"[\x00-\x1f\x7f-\x9f%/~]")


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


def label_key(label: str) -> str:
    """The key of a hand id or ref. 007 is 7, because a spreadsheet drops the zeros."""
    number = serial_number(label.strip())
    return id_key(label) if number is None else str(number)


def entry_id(kind: str, *keys: str) -> str:
    """An id such as `hand/cd1/2026-03-01/7`. It names the entry's stream in the log."""
    escaped = (_RESERVED.sub(lambda match: f"%{ord(match[0]):02x}", key) for key in keys)
    return "/".join((kind, *escaped))


def hand_entry_id(table: str, day: str, hand: str) -> str:
    return entry_id("hand", id_key(table), day, label_key(hand))
