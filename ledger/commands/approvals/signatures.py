"""What is signed, byte for byte. Booking and verifying both come here.

Everything is read from the log itself, since whoever can edit a read model must gain nothing by it.
"""

from collections.abc import Iterable, Iterator
from hashlib import sha256

from msgspec import ValidationError

from domain import events as ev
from domain.booking import Booking
from domain.house.staff import Staff, needs_approval, signers_of
from domain.rules.approvals import Asked
from ledger.files.keys import from_base64, parse_public_key
from ledger.log.log import Log, bookings_in, log_damage
from ledger.log.tree import stored_root

# Not the posting day, the recording time or the approver, which a request cannot know.
_SIGNED_OF_A_HEADING = ("kind", "size", "table", "label", "at", "day", "by", "reason", "dealer")


def statement(
    size: int, root: bytes, entry: str, by: str, recorded_at: str, topic: str, state: bytes
) -> bytes:
    """The root ties a signature to one place in one ledger, so that it can be used nowhere else."""
    lines = ("pitledger-signature", str(size), root.hex(), entry, by, recorded_at, topic, "")
    return "\n".join(lines).encode() + state


def bookings_between(log: Log, after: int, until: int) -> Iterator[Booking]:
    log.flush()
    return bookings_in(log.pages(after, until))


def figures_of(log: Log, bookings: Iterable[Booking]) -> str:
    """The digest of the bookings that need approval. The ledger works the others out for itself."""
    digest = sha256()
    for booking in filter(needs_approval, bookings):
        heading = booking.heading
        fields = (getattr(heading, name, None) or "" for name in _SIGNED_OF_A_HEADING)
        for part in (booking.entry, heading.topic, *fields):
            digest.update(f"{part}\0".encode())
        for _, _, _, topic, state, _ in log.rows(
            booking.position, booking.last_position, heading.size
        ):
            # Answering an old row changes what a close carries, and must not spoil its request.
            signed = b"{}" if topic == ev.StatusAnswered.topic else state
            digest.update(b"%s\0%s\0" % (topic.encode(), signed))
    return digest.hexdigest()


def signer(log: Log, booking: Booking, *staffs: Staff) -> ev.Member:
    """The member whom the heading names, if their signature is good. Raises Damaged."""
    heading = booking.heading
    match booking.events:
        case [ev.RequestStep(), ev.StepSigned(signature=signature)] if not heading.approved_by:
            [(_, _, _, topic, state, _)] = log.rows(booking.position, booking.position + 1)
        case _:
            raise log_damage(booking.position, "the step of a request is not signed", booking.entry)
    size = booking.position - 1
    root = stored_root(log.db, size)
    signed = statement(size, root, booking.entry, heading.by, heading.recorded_at, topic, state)
    members = [staff[heading.by] for staff in staffs if heading.by in staff]
    for member in members:
        key = parse_public_key(member.key)
        if key and key.verifies(from_base64(signature), signed):
            return member
    cause = f"it is in the name of {heading.by}, who is not on the staff here"
    if members:
        cause = f"{heading.by} did not sign it, or the log before it has been rewritten"
    raise log_damage(booking.position, cause, booking.entry)


def asked_in(log: Log, booking: Booking, in_force: Staff) -> Asked:
    """The request that opens a stream. Raises Damaged."""
    request = next(iter(booking.events), None)
    if not isinstance(request, ev.RequestMade):
        raise log_damage(booking.position, "nothing was requested here", booking.entry)
    try:
        signers = signers_of(request, in_force)
    except ValidationError:
        raise log_damage(booking.position, "the new staff cannot be read", booking.entry) from None
    return Asked(booking, request, signer(log, booking, signers).key)
