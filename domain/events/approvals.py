"""Staff and their keys, and the signed steps by which two of them make a correction."""

from typing import Any

from msgspec import Struct

from domain.events.base import MovesNothing


class Member(Struct, frozen=True, forbid_unknown_fields=True):
    key: str  # the line of their .pub file
    approves: bool


class StaffAppointed(MovesNothing, topic="StaffAppointed/1"):
    """The complete list of staff. Any key that is not in the list is revoked."""

    needs_approval = True

    staff: dict[str, Member]


class RequestStep(MovesNothing):
    """One step of a request. Its booking holds a heading, this event, and a StepSigned."""

    needs_approval = True  # so that an import can never hold one


class RequestMade(RequestStep, topic="RequestMade/1"):
    """One person asked for a correction."""

    action: str
    arguments: dict[str, Any]
    reason: str | None = None
    summary: str
    figures: str  # the digest of what it would book


class RequestApproved(RequestStep, topic="RequestApproved/1"):
    """A second person approved. The correction runs from position `first` to this booking."""

    first: int


class RequestDeclined(RequestStep, topic="RequestDeclined/1"):
    """The request was turned down, and will never be booked."""

    reason: str | None = None


class StepSigned(MovesNothing, topic="StepSigned/1"):
    """The heading's `by` signed the step before this, and the whole log before the heading."""

    signature: str


class LoginNoted(MovesNothing, topic="LoginNoted/1"):
    """This login wrote the log from position `first` on, until another login is noted."""

    login: str  # as the operating system names its user
    first: int
