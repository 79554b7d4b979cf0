"""Every pattern, and whether it must be kept from outsiders."""

import re

from msgspec import Struct

from domain.registry import Registry

# Each row's id has one of these letters, so that a row about a patron is known by its id alone.
_PATRON_LETTER, _HOUSE_LETTER = "P", "H"
_PATRON_ID = re.compile(rf"\b[0-9]{{8}}-{_PATRON_LETTER}[A-Z2-7]{{7}}\b", re.IGNORECASE)


class PatternKind(Struct, frozen=True):
    name: str
    is_about_patron: bool
    advice: str  # where to look first

    @property
    def letter(self) -> str:
        return _PATRON_LETTER if self.is_about_patron else _HOUSE_LETTER


_TELL_COMPLIANCE = "tell the compliance officer, and not the player"
PATTERNS = Registry(
    PatternKind("structuring", True, _TELL_COMPLIANCE),
    PatternKind("minimal-play", True, _TELL_COMPLIANCE),
    PatternKind("chip-walking", True, "look for a missing cash-out, or one under another name"),
    PatternKind("rolled-marker", True, "find out who allowed the new marker"),
    PatternKind("credit-after-loss", True, "find out who allowed the credit"),
    PatternKind("short-streak", False, "watch the tape of those shifts"),
    PatternKind("repeat-winner", True, "check those wins against the tape"),
    PatternKind("odd-count", False, "check the count and the fills against the paper"),
    PatternKind("same-signer", False, "check the signatures on the paper"),
    PatternKind("favoured-player", True, "watch the tape of those hands"),
)


def names_patron_pattern(text: object) -> bool:
    """Whether a text holds the id of a pattern about a patron."""
    return isinstance(text, str) and bool(_PATRON_ID.search(text))
