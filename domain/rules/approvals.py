"""Two signatures for a correction: who may ask, approve and decline, and in what order.

One member of staff asks, and signs a digest of what the correction would book. Another approves.
The correction is then booked afresh, and is kept only if it has the same digest.
"""

from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

from msgspec import structs

from domain import events as ev
from domain.booking import Booking
from domain.house.staff import STAFF, Staff, request_entry, request_id, signers_of
from domain.ids import id_key, serial_number
from domain.problems import Problem, Refused, refusal
from domain.rules.status.rows import StatusRow
from domain.steps import Blank, NextStep, Words, joined, parameter, step, words

CLOSE = "close-day"  # the one action that must wait for other requests
_KEY_FILE = Blank("NAME.key")


class Asked(NamedTuple):
    """A request whose signature is good."""

    booking: Booking
    request: ev.RequestMade
    key: str  # the public key that signed it

    @property
    def by(self) -> str:
        return self.booking.heading.by

    @property
    def id(self) -> str:
        return request_id(self.booking.entry)

    @property
    def in_words(self) -> str:
        reason = f". Reason: {self.request.reason}" if self.request.reason else ""
        return f"{self.id}: {self.request.action}, asked for by {self.by}{reason}"


class RowsAround(NamedTuple):
    """The rows of `status` up to a close's day, by id."""

    follows: Sequence[str]  # the ids of the waiting requests that go before the close
    now: Mapping[str, StatusRow]
    then: Mapping[str, StatusRow]  # once those are approved


def entry_of_request(name: str) -> str | None:
    """R7, r7 and 7 are all one request."""
    number = serial_number(name.strip().upper().removeprefix("R"))
    return request_entry(number) if number else None


def no_such_request(name: str) -> Refused:
    return refusal(f"there is no request {name}", words("Copy its id from: ", step("requests")))


def signers_for(request: ev.RequestMade, in_force: Staff) -> Staff:
    if not in_force:
        raise refusal(
            "this ledger has no staff, so nothing in it is signed",
            words("Leave ", parameter("sign_with"), " out and give ", parameter("approved_by"))
            + ", or add [staff] to the house file.",
        )
    return signers_of(request, in_force)


def holder_of(key: str, staff: Staff, key_file: str) -> str:
    for name, member in staff.items():
        if member.key == key:
            return name
    cause = "this key is not one of the staff's: it was never added, or has been revoked"
    raise Refused(
        Problem(cause, f"Sign with the present key of one of: {', '.join(staff)}.", key_file)
    )


def why_not_approver(asked: Asked, name: str, signers: Staff) -> str | None:
    approver, requester = signers[name], signers.get(asked.by)
    if id_key(name) == id_key(asked.by) or _is_same_key(approver.key, asked.key):
        return f"{name} cannot approve their own request"
    if not approver.approves:
        return f"{name} is not one of those who approve"
    if requester is None or requester.key != asked.key:
        return f"the key with which {asked.by} asked has since been revoked"
    return None


def decide_approver(asked: Asked, key: str, in_force: Staff, key_file: str) -> str:
    """The name of the key's holder, if they may approve this request."""
    signers = signers_for(asked.request, in_force)
    name = holder_of(key, signers, key_file)
    if cause := why_not_approver(asked, name, signers):
        others = [
            other for other, member in signers.items() if member.approves and other != asked.by
        ]
        can_be_approved = others and asked.key in (member.key for member in signers.values())
        ask_again = words("Somebody else must ask for it. ", _to_decline(asked))
        remedy = (
            f"Ask {' or '.join(others)} to approve {asked.id}." if can_be_approved else ask_again
        )
        raise refusal(cause, remedy)
    return name


def may_decline(asked: Asked, name: str, member: ev.Member) -> bool:
    return member.approves or name == asked.by


def decide_decliner(asked: Asked, key: str, in_force: Staff, key_file: str) -> str:
    """The name of the key's holder, if they may decline. A recovery's own staff may too."""
    is_in_force = key in (member.key for member in in_force.values())
    staff = in_force if is_in_force else signers_of(asked.request, in_force)
    name = holder_of(key, staff, key_file)
    if not may_decline(asked, name, staff[name]):
        cause = f"{name} neither made this request nor approves"
        raise refusal(cause, f"Ask {asked.by} or an approver to decline {asked.id}.")
    return name


def already_decided(decision: Booking, wanted: type[ev.RequestStep]) -> str:
    """Repeating a decision is harmless. Going back on one is refused."""
    fate = "approved" if isinstance(decision.events[0], ev.RequestApproved) else "declined"
    told = f"{request_id(decision.entry)} was already {fate} by {decision.heading.by}"
    if not isinstance(decision.events[0], wanted):
        raise refusal(told, "A request is decided once. Make a new one for what is needed now.")
    return f"{told}."


def in_turn(requests: Iterable[Asked]) -> list[Asked]:
    """The order in which several are booked: as they were asked for, and then closes by day."""
    return sorted(requests, key=lambda asked: (_day_closed(asked.request), asked.booking.position))


def to_go_first(request: ev.RequestMade, waiting: Iterable[tuple[Asked, str]]) -> list[Asked]:
    """A close follows the requests that hold its day open, and the closes of earlier days.

    So a whole day's work can be asked for, and then approved at once. Each waiting request comes
    with the gaming day that it is about.
    """
    day = _day_closed(request)
    return in_turn(
        asked
        for asked, about in waiting
        if day and about <= day and _day_closed(asked.request) != day
    )


def without_rows_gone(close: ev.RequestMade, rows: RowsAround) -> tuple[ev.RequestMade, list[str]]:
    """A close need not accept a row that the requests before it take away. Also says which."""
    named, gone = close.arguments["accept"], rows.now.keys() - rows.then.keys()
    kept = [name for name in named if name.strip().upper() not in gone]
    notes = [
        f"{name} needs no accepting, since it goes with the approval of {', '.join(rows.follows)}"
        for name in named
        if name not in kept
    ]
    return structs.replace(close, arguments=close.arguments | {"accept": kept}), notes


def with_rows_to_come(error: Refused, rows: RowsAround) -> Refused:
    """Name the rows that the waiting requests will bring, since `status` does not show them yet."""
    to_come = (
        Problem(
            f"approving {', '.join(rows.follows)} will bring the row {name}, of {row.told}",
            words("To accept it with the close, give: ", parameter("accept", name)),
        )
        for name, row in rows.then.items()
        if name not in rows.now
    )
    return Refused(*error.problems, *to_come, unlisted=error.unlisted)


def cannot_be_booked(asked: Asked, error: Refused, first: Sequence[Asked]) -> Refused:
    cause = f"{asked.id} cannot be booked as things stand, and is still waiting"
    remedy = _approve_together(asked, first) if first else _to_decline(asked)
    return Refused(*error.problems, Problem(cause, remedy))


def not_as_asked(
    asked: Asked, done_already: str | None, first: Sequence[Asked], warnings: Sequence[str]
) -> Refused:
    """Says why the digests differ. Asking again helps only if the figures have really changed."""
    notes = joined("", (words("Note: ", warning, ". ") for warning in warnings))
    if done_already:
        cause = words(f"{asked.id} would book nothing: ", done_already)
        return refusal(cause, notes + _to_decline(asked))
    if first:
        cause = words(f"{asked.id} follows {first[0].id}, which is still waiting")
        return refusal(cause, _approve_together(asked, first))
    return refusal(
        f"the figures have changed since {asked.by} made request {asked.id}",
        notes + f"If it is still wanted, {asked.by} must ask again. " + _to_decline(asked),
    )


def approval_step(ids: Iterable[str]) -> NextStep:
    return step("approve", *ids, sign_with=_KEY_FILE)


def is_only_a_recovery(asked: Asked, bookings: Iterable[Booking]) -> bool:
    """New keys vouch for themselves, so they may book nothing but their own appointment."""
    booked = [(booking.entry, list(booking.events)) for booking in bookings]
    return booked == [(STAFF, [ev.StaffAppointed(staff=dict(signers_of(asked.request, {})))])]


def _day_closed(request: ev.RequestMade) -> str:
    return str(request.arguments["day"]) if request.action == CLOSE else ""


def _approve_together(asked: Asked, first: Sequence[Asked]) -> Words:
    together = approval_step(each.id for each in (*first, asked))
    return words(f"Decide {first[0].id} first, or approve them together: ", together)


def _to_decline(asked: Asked) -> Words:
    return words("To end it: ", step("decline", asked.id, sign_with=_KEY_FILE))


def _is_same_key(line: str, other: str) -> bool:
    """Whatever name each key goes by."""
    return line.split("+", 2)[-1] == other.split("+", 2)[-1]
