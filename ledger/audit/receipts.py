"""Issuing a receipt for one entry, and checking one with no database.

Proofs show that events are in the signed log, so they show that the entry *was booked*. They cannot
show that nothing was left off the end, such as a reversal. Only the private key can say that the
entry *stood* at the checkpoint, by signing the receipt.
"""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from msgspec import structs

from domain import events as ev
from domain.booking import Booking
from domain.ids import id_key
from domain.problems import Damaged, refusal
from domain.rules.review.disclosure import patrons_in, shown_to
from domain.steps import Blank, parameter, words
from ledger.audit.archives import row_of
from ledger.audit.checkpoints import in_file, note_of_log, sign_log
from ledger.audit.notes import Checkpoint, claimed_checkpoint, open_checkpoint, own_checkpoint
from ledger.audit.receipt_file import (
    ReceiptFile,
    ShownEvent,
    false_receipt,
    read_receipt,
    write_receipt,
)
from ledger.audit.replacing import refuse_to_lose_evidence
from ledger.audit.results import Proved, Receipt
from ledger.files.keys import PrivateKey, read_public_key
from ledger.log.codec import DECODERS, encode
from ledger.log.log import Log, StoredRow, bookings_in, leaf
from ledger.log.merkle import inclusion_proof, proves_inclusion
from ledger.log.rehashing.hashes import open_log, range_damage
from ledger.log.rehashing.leaves import leaf_hashes
from ledger.log.tree import stored_nodes
from ledger.session import Snapshot
from projections.books import Books
from projections.reports.entries.story import WithheldEvent, bookings_until, story_of


class ReceiptOrder(NamedTuple):
    """The user's choices for a receipt: its key or checkpoint, and whom it may show."""

    output: Path
    checkpoint: Path | None
    key: Path | None  # private
    player: str | None
    everyone: bool


def issue_receipt(snapshot: Snapshot, entry: str, order: ReceiptOrder) -> Receipt:
    session = snapshot.session
    log = open_log(session.db, snapshot.log.head)
    own_ids, others = _audience(snapshot.today, bookings_until(log.history, entry), order)
    key = session.private_key(order.key) if order.key else None
    note = _checkpoint_note(snapshot, log, order, key)
    refuse_to_lose_evidence(log, order.output, "receipt", _size_and_root)
    events = _proved_events(log, entry, claimed_checkpoint(note))
    if len(events) < log.version(entry):
        session.notify(f"{entry} has changed since that checkpoint; only a newer one can show how")
    is_for_a_patron = order.player is not None
    if is_for_a_patron:
        events = list((_signable_extract if key else _provable_extract)(events, own_ids, others))
    receipt = ReceiptFile(note, events, is_extract=is_for_a_patron)
    if key:
        receipt = receipt._replace(signature=key.sign(receipt.statement))
    elif is_for_a_patron:
        hint = "the proofs would confirm an exact guess at another patron's event. A receipt made"
        session.notify(words(hint, " with ", parameter("key"), " needs no proofs"))
    result = _outcome(receipt)
    write_receipt(receipt, order.output)
    return result


def check_receipt(path: Path, public_key: Path) -> Receipt:
    try:
        receipt = read_receipt(path)
        checkpoint = open_checkpoint(receipt.note, public_key)
        needs_proofs = not (receipt.is_extract and receipt.signature)
        for event in receipt.events:
            if (needs_proofs or event.proof is not None) and not _is_proved(event, checkpoint):
                cause = f"the event at position {event.row[0]} is not in the signed log"
                raise false_receipt(cause)
        key = read_public_key(public_key)
        if receipt.signature and not key.verifies(receipt.signature, receipt.statement):
            raise false_receipt("its events are not the ones that the key signed for")
        return _outcome(receipt)
    except Damaged as error:
        raise in_file(error, path) from None


def _audience(
    books: Books, bookings: Sequence[Booking], order: ReceiptOrder
) -> tuple[list[str], list[str]]:
    """The ids of the patron that the receipt is for, and those of the patrons to leave out."""
    entry = bookings[0].entry
    patrons = patrons_in(event for booking in bookings for event in booking.events)
    one, everyone = parameter("player", Blank("ID")), parameter("everyone")
    if order.player is not None and order.everyone:
        remedy = words("Give either ", one, " or ", everyone, ".")
        raise refusal("a receipt cannot be for one patron and show everyone", remedy)
    if order.player is None:
        if len(set(map(books.person, patrons))) > 1 and not order.everyone:
            raise refusal(
                f"{entry} has several patrons: {', '.join(patrons)}",
                words("Add ", one, " to leave the others out, or ", everyone, " to show them all."),
            )
        return patrons, []
    person = id_key(books.person(order.player))
    own_ids = [name for name in patrons if id_key(books.person(name)) == person]
    if not own_ids:
        named = f"Its patrons are: {', '.join(patrons)}."
        nobody = words("It has no patrons. Leave out ", one, ".")
        raise refusal(f"{order.player} has no part in {entry}", named if patrons else nobody)
    return own_ids, [name for name in patrons if name not in own_ids]


def _checkpoint_note(
    snapshot: Snapshot, log: Log, order: ReceiptOrder, key: PrivateKey | None
) -> str:
    if order.checkpoint:
        note = note_of_log(log, order.checkpoint)
        if key and own_checkpoint(note, key) is None:
            cause = f"{order.checkpoint.name} was not signed by {key.path.name}"
            raise refusal(cause, "Give the key that signed the checkpoint, or only one of the two.")
        return note
    if key is None:
        to_sign, to_prove = (
            parameter("key", Blank("NAME.key")),
            parameter("checkpoint", Blank("FILE")),
        )
        remedy = words("Give ", to_sign, ", or without the private key ", to_prove, ".")
        raise refusal("a receipt needs a key or a checkpoint", remedy)
    return sign_log(log, key, order.output, snapshot.session.progress)


def _size_and_root(path: Path) -> tuple[int, bytes]:
    checkpoint = read_receipt(path).checkpoint
    return checkpoint.size, checkpoint.root


def _proved_events(log: Log, entry: str, checkpoint: Checkpoint) -> list[ShownEvent]:
    """The entry as it was at the checkpoint. Each proof is tried before it is given out."""
    nodes, events = stored_nodes(log.db), []
    for booking in bookings_until(log.history, entry, checkpoint.size):
        pages = log.pages(booking.position - 1, booking.last_position)
        rows = [row for page in pages for row in page]
        leaf_hashes(rows, booking.position)
        for row in rows:
            events.append(ShownEvent(row, inclusion_proof(row[0] - 1, checkpoint.size, nodes)))
            if not _is_proved(events[-1], checkpoint):
                raise range_damage(log.db, row[0], row[0], "its proof misses the checkpoint's root")
    return events


def _is_proved(event: ShownEvent, checkpoint: Checkpoint) -> bool:
    row, proof = event
    return proof is not None and proves_inclusion(
        row[5], row[0] - 1, checkpoint.size, proof, checkpoint.root
    )


def _provable_extract(
    events: Sequence[ShownEvent], own_ids: list[str], others: list[str]
) -> Iterator[ShownEvent]:
    """A proof is of an event's exact bytes, so an event is shown whole or not at all."""
    is_heading_shown = False
    for proved, event in zip(events, _events_in([each.row for each in events]), strict=True):
        is_shown = shown_to(event, own_ids, others) == event
        if isinstance(event, ev.Heading):
            is_heading_shown = is_shown
        if is_shown and is_heading_shown:
            yield proved
        elif proved is events[0]:
            remedy = words(
                "Sign the receipt with ", parameter("key"), ", which can leave that out."
            )
            raise refusal(
                "the hand's first record names another patron, as its file's name may", remedy
            )


def _signable_extract(
    events: Sequence[ShownEvent], own_ids: list[str], others: list[str]
) -> Iterator[ShownEvent]:
    """With no proofs and no fingerprint: either would confirm a guess at what was left out."""
    rows = [event.row for event in events]
    for row, event in zip(rows, _events_in(rows), strict=True):
        shown = shown_to(event, own_ids, others)
        if isinstance(shown, ev.EntryBooked):
            shown = structs.replace(shown, fingerprint=None)
        if shown is not None:
            yield ShownEvent(row_of(leaf(*row[:4], encode(shown))), None)


def _outcome(receipt: ReceiptFile) -> Receipt:
    """What a receipt shows, once its proofs and signature are known to be good."""
    rows, checkpoint = [event.row for event in receipt.events], receipt.checkpoint
    try:
        bookings = _extracted_bookings(rows) if receipt.is_extract else _whole_bookings(rows)
    except Damaged as error:
        raise false_receipt(error.problems[0].cause) from None
    story = story_of(bookings, checkpoint.size)
    proved: Proved = "reversed" if story.status == "reversed" else "stood"
    if receipt.signature is None:
        proved, status = "booked", "booked" if story.status == "live" else story.status
        story = replace(story, status=status, position=bookings[-1].last_position)
    return Receipt(
        story,
        checkpoint.origin,
        checkpoint.size,
        checkpoint.root.hex(),
        events=len(rows),
        proved=proved,
        left_out=bookings[-1].version + bookings[-1].heading.size - 1 - len(rows),
    )


def _whole_bookings(rows: list[StoredRow]) -> list[Booking]:
    """The rows must be one entry's events from its first, with none left out and no booking cut."""
    for version, row in enumerate(rows, 1):
        if row[1:3] != (rows[0][1], version):
            raise false_receipt(f"event {version} of {rows[0][1]} is left out")
    bookings = list(bookings_in([rows]))
    if not rows or sum(booking.heading.size for booking in bookings) != len(rows):
        raise false_receipt("the last booking has fewer events than its heading says")
    return bookings


def _extracted_bookings(rows: list[StoredRow]) -> list[Booking]:
    """The rows must be some of one entry's events, in order, each under its own heading."""
    if not rows or rows[0][2] != 1:
        raise false_receipt("the entry's first event is left out")
    groups: list[tuple[StoredRow, ev.Heading, list[ev.Event]]] = []
    for before, row, event in zip([None, *rows], rows, _events_in(rows), strict=False):
        if before and (row[1] != before[1] or row[0] <= before[0]):
            raise false_receipt(f"the event at position {row[0]} is out of place")
        if isinstance(event, ev.Heading):
            groups.append((row, event, [WithheldEvent()] * (event.size - 1)))
        elif groups and row[0] < groups[-1][0][0] + groups[-1][1].size:
            groups[-1][2][row[0] - groups[-1][0][0] - 1] = event
        else:
            raise false_receipt(f"the heading of the event at position {row[0]} is left out")
    return [Booking.of(*row[:3], heading, events) for row, heading, events in groups]


def _events_in(rows: Sequence[StoredRow]) -> list[ev.Event]:
    try:
        return [DECODERS[topic](state) for _, _, _, topic, state, _ in rows]
    except (KeyError, ValueError):
        raise refusal("this program cannot read one of the events", "Upgrade pitledger.") from None
