"""Who may sign, and which bookings take two of them."""

from collections.abc import Iterator, Mapping, Sequence

from msgspec import convert

from domain import events as ev
from domain.booking import Booking
from domain.entries.actions import slip_kinds
from domain.ids import entry_id

STAFF = "staff"  # the entry, and its kind
REQUEST = "request"
LOGIN = "login"
RECOVERY = "recover-staff"  # the one action that is signed with the keys that it brings
# The findings that the ledger raises and withdraws unasked, by the purpose of the amendment.
DERIVED_FINDINGS = {"restatement": "wrong-jackpot-payout", "hand-gap": "hand-gap"}
_DERIVED_AMENDMENTS = (*DERIVED_FINDINGS, "takings", "joining")
# What follows from a cage's slips and counts, by the amendment's purpose, and all that it may hold.
_DERIVED_AT_A_CAGE: Mapping[str, tuple[type[ev.Event], ...]] = {
    "shortfall": (ev.ShortfallCovered, ev.LegAbsorbed),
    "payment-applied": (ev.PaymentApplied, ev.LegAbsorbed),
    "late-count": (ev.LegAbsorbed, ev.BoxEmptied),
}

Staff = Mapping[str, ev.Member]  # by name


def staff_before(history: Sequence[Booking], position: int) -> Staff:
    """The staff in force just before a position, given the history of the entry `staff`."""
    staff: Staff = {}
    for booking in history:
        for event in booking.events:
            if booking.position < position and isinstance(event, ev.StaffAppointed):
                staff = event.staff
    return staff


def signers_of(request: ev.RequestMade, in_force: Staff) -> Staff:
    if request.action == RECOVERY:
        return convert(request.arguments.get("staff"), dict[str, ev.Member])
    return in_force


def imported_kinds() -> tuple[str, ...]:
    """The kinds of entry that a file brings."""
    return ("hand", *slip_kinds(), "count")


def needs_approval(booking: Booking) -> bool:
    """Whether a booking needs two people. Anything that a plain import cannot book does."""
    heading = booking.heading
    if any(event.needs_approval for event in booking.events):
        return True
    if booking.entry == heading.kind == LOGIN:
        return booking.act != "booked" or booking.types != {ev.LoginNoted}
    if booking.entry == heading.kind == ev.INBOX:
        return booking.act != "booked" or not booking.types <= {ev.FileLeftOut, ev.FileTakenIn}
    if heading.kind in ev.BANK_KINDS and isinstance(heading, ev.EntryBooked):
        return not booking.types <= {ev.BankLineRead, ev.BankStatementRead}  # which move no money
    if isinstance(heading, ev.EntryAmended):
        if derived := _DERIVED_AT_A_CAGE.get(heading.purpose):
            return not all(isinstance(event, derived) for event in booking.events)
        return heading.purpose not in _DERIVED_AMENDMENTS
    return booking.act != "booked" or heading.kind not in imported_kinds()


def request_entry(number: int) -> str:
    return entry_id(REQUEST, str(number))


def request_id(entry: str) -> str:
    """A request's id as people see and type it, such as R7."""
    return "R" + entry.partition("/")[2]


def key_id(member: ev.Member) -> str:
    """The eight digits that keygen shows, by which people compare keys."""
    return "".join(member.key.split("+")[1:2])


def staff_changes(old: Staff, new: Staff) -> Iterator[str]:
    for name, member in new.items():
        was = old.get(name)
        if was is None:
            role = "approves" if member.approves else "asks"
            yield f"added {name}, who {role} with key {key_id(member)}"
            continue
        if was.key != member.key:
            yield f"replaced the key of {name}, {key_id(was)}, by {key_id(member)}"
        if was.approves != member.approves:
            yield f"{name} {'now' if member.approves else 'no longer'} approves"
    for name in sorted(old.keys() - new.keys()):
        yield f"removed {name}, and revoked key {key_id(old[name])}"
