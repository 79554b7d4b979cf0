"""The names and the reason that a correction must carry. They are recorded, not logged in."""

from typing import NamedTuple

from domain.ids import id_key, tidy
from domain.problems import not_text, refusal

_MOST_CHARACTERS = 1000


class Signoff(NamedTuple):
    reason: str | None = None
    approved_by: str | None = None


UNSIGNED = Signoff()


def storable(text: str, option: str) -> str:
    """Text from an argument, tidied, once it is known to be fit for the log."""
    tidied = tidy(text)
    if not tidied:
        raise refusal(f"{option} is empty", f"Give {option} some text.")
    if len(tidied) > _MOST_CHARACTERS:
        raise refusal(f"{option} is too long", f"Keep it to {_MOST_CHARACTERS:,} characters.")
    if any(letter == "\0" or "\ud800" <= letter <= "\udfff" for letter in tidied):
        raise not_text(option)
    return tidied


def sign_off(by: str, reason: str | None, approved_by: str | None) -> Signoff:
    signoff = Signoff(
        None if reason is None else storable(reason, "--reason"),
        None if approved_by is None else storable(approved_by, "--approved-by"),
    )
    if signoff.approved_by and id_key(signoff.approved_by) == id_key(by):
        raise refusal(
            f"{by} cannot approve their own work",
            "Give --approved-by the name of a second person, who is not --by.",
        )
    return signoff
