"""The reason and the second name that a correction carries, and what text is fit for the log."""

from typing import NamedTuple

from domain import events as ev
from domain.ids import id_key, tidy
from domain.private_numbers import private_number_in
from domain.problems import Problem, Refused, not_text, refusal
from domain.steps import Part, parameter, words

_MOST_CHARACTERS = 1000


class Signoff(NamedTuple):
    reason: str | None = None
    approved_by: str | None = None

    def is_on(self, heading: ev.Heading) -> bool:
        """Whether a heading has this reason and approver. If so, the command is a retry."""
        return (heading.reason, heading.approved_by) == self


UNSIGNED = Signoff()


def sign_off(by: str, reason: str | None, approved_by: str | None) -> Signoff:
    signoff = Signoff(
        None if reason is None else storable(reason, parameter("reason")),
        None if approved_by is None else storable(approved_by, parameter("approved_by")),
    )
    if signoff.approved_by and id_key(signoff.approved_by) == id_key(by):
        raise refusal(
            f"{by} cannot approve their own work",
            words("Give ", parameter("approved_by"), " the name of a second person."),
        )
    return signoff


def storable(text: str, what: Part) -> str:
    """Text that a person typed, tidied. `what` names the input in a refusal."""
    tidied = tidy(text)
    if not tidied:
        raise refusal(words(what, " is empty"), words("Give ", what, " some text."))
    if len(tidied) > _MOST_CHARACTERS:
        raise refusal(words(what, " is too long"), f"Keep it to {_MOST_CHARACTERS:,} characters.")
    if any(letter == "\0" or "\ud800" <= letter <= "\udfff" for letter in tidied):
        raise not_text(words(what))
    if problem := private_number_problem(tidied, what):
        raise Refused(problem)
    return tidied


def private_number_problem(text: str, what: Part) -> Problem | None:
    if number := private_number_in(text):
        return Problem(
            words(what, f" holds what looks like {number}, and the ledger can never forget it"),
            "Take the number out, or keep only its last four digits.",
        )
    return None
