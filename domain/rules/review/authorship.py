"""Who made a booking and who approved it, in words that claim no more than the log proves.

The name that a command is given is only typed. So the machine's login is kept beside it, and an
approval always says whether it was typed or signed with a key.
"""

from collections.abc import Iterable
from typing import Literal, NamedTuple

from domain import events as ev
from domain.booking import Draft, Subject
from domain.house.staff import LOGIN
from domain.ids import id_key

Approval = Literal["typed", "signed", "standing"]


class Authorship(NamedTuple):
    by: str
    login: str | None = None  # only where it differs from `by`
    approved_by: str | None = None
    approval: Approval | None = None  # None where nobody approved

    def __str__(self) -> str:
        """Such as "Ana (login kim), approved by Lee (typed, not signed)"."""
        person = person_words(self.by, self.login)
        return ", ".join(filter(None, (person, approval_words(self.approved_by, self.approval))))


def person_words(by: str, login: str | None) -> str:
    return f"{by} (login {login})" if login else by


def approval_words(name: str | None, approval: Approval | None) -> str:
    """For a standing instruction, `name` gave the instruction and saw nothing."""
    match approval:
        case "standing":
            return f"automatic, on {name}'s standing instruction" if name else "automatic"
        case "signed":
            return f"approved by {name} (signed with a key)"
        case "typed":
            return f"approved by {name} (typed, not signed)"
    return f"approved by {name} (a receipt does not show if that was signed)" if name else ""


def differing_login(by: str, login: str | None) -> str | None:
    return None if login is None or id_key(login) == id_key(by) else login


def login_note(
    login: str, names: Iterable[str], last_noted: str | None, first_position: int, day: str
) -> Draft | None:
    """The booking that ends a write, if the log does not yet tell which login made the write.

    A noted login holds until the next is noted. Until the first, each `by` is its own login. So an
    import of any size costs at most two more events, and released events stay as they were.
    """
    is_told = (
        login == last_noted if last_noted else not any(differing_login(by, login) for by in names)
    )
    if is_told:
        return None
    return Draft(Subject(LOGIN, LOGIN, day), [ev.LoginNoted(login=login, first=first_position)])
