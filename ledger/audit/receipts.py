"""A receipt: one entry's leaves, a proof for each, and the checkpoint that the proofs lead to."""

import json
from base64 import b64decode, b64encode
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from domain.booking import Booking
from domain.problems import Damaged, Problem, Refused, refusal
from ledger.audit.archives import row_of
from ledger.audit.checkpoints import in_file, note_of_log, sign_log
from ledger.audit.notes import Checkpoint, claimed_checkpoint, open_checkpoint
from ledger.audit.results import Receipt
from ledger.files.writing import read_start, write_whole
from ledger.log.hashes import open_log, range_damage
from ledger.log.leaves import leaf_hashes
from ledger.log.log import Log, StoredRow, bookings_in, leaf
from ledger.log.merkle import inclusion_proof, proves_inclusion
from ledger.log.schema import FORMAT_VERSION
from ledger.log.tree import stored_nodes
from ledger.session import Session
from projections.reports.entries.story import bookings_of_hand, story_of

FORMAT = "pitledger-receipt"
_MOST_BYTES = 64 * 1024 * 1024
_Proved = tuple[StoredRow, list[bytes]]


def issue_receipt(
    session: Session, entry: str, output: Path, checkpoint: Path | None, key: Path | None
) -> Receipt:
    with session.db.reading() as head:
        log = open_log(session.db, head)
        if checkpoint and not key:
            note = note_of_log(log, checkpoint)
        elif key and not checkpoint:
            note = sign_log(log, session.private_key(key), output, session.progress)
        else:
            remedy = "Give --checkpoint FILE, or --key NAME.key to sign a new one."
            raise refusal("a receipt needs one checkpoint", remedy)
        receipt = _write_receipt(log, entry, note, output)
        if receipt.events < log.version(entry):
            session.notify(
                f"{entry} has changed since that checkpoint; only a newer one can show how"
            )
    return receipt


def _write_receipt(log: Log, entry: str, note: str, path: Path) -> Receipt:
    """The entry as it stood at the checkpoint. Each proof is tried before it is given out."""
    checkpoint = claimed_checkpoint(note)
    bookings = bookings_of_hand(log.history, entry, checkpoint.size)
    nodes = stored_nodes(log.db)
    events = []
    for row in (row for booking in bookings for row in _rows_of(log, booking)):
        proof = inclusion_proof(row[0] - 1, checkpoint.size, nodes)
        if not _proves(row, proof, checkpoint):
            raise range_damage(log.db, row[0], row[0], "its proof misses the checkpoint's root")
        hashes = [b64encode(node).decode() for node in proof]
        events.append({"leaf": leaf(*row[:5]).decode(), "proof": hashes})
    document = {
        "format": FORMAT,
        "version": log.head.format_version,
        "checkpoint": note,
        "events": events,
    }
    write_whole(path, json.dumps(document, indent=1).encode() + b"\n", private=True)
    return _receipt(bookings, checkpoint)


def check_receipt(path: Path, public_key: Path) -> Receipt:
    try:
        note, events = _parse(read_start(path, _MOST_BYTES), path)
        checkpoint = open_checkpoint(note, public_key)
        for row, proof in events:
            if not _proves(row, proof, checkpoint):
                raise _false(f"the event at position {row[0]} is not in the signed log")
        return _receipt(_whole_entry([row for row, _ in events]), checkpoint)
    except Damaged as error:
        raise in_file(error, path) from None


def _rows_of(log: Log, booking: Booking) -> list[StoredRow]:
    rows = [row for page in log.pages(booking.position - 1, booking.last_position) for row in page]
    leaf_hashes(rows, booking.position)
    return rows


def _proves(row: StoredRow, proof: Sequence[bytes], checkpoint: Checkpoint) -> bool:
    return proves_inclusion(row[5], row[0] - 1, checkpoint.size, proof, checkpoint.root)


def _receipt(bookings: Sequence[Booking], checkpoint: Checkpoint) -> Receipt:
    story, events = story_of(bookings, checkpoint.size), sum(each.heading.size for each in bookings)
    return Receipt(story, checkpoint.origin, checkpoint.size, checkpoint.root.hex(), events)


def _whole_entry(rows: list[StoredRow]) -> list[Booking]:
    """The rows as bookings, if they are one entry's stream from its start with nothing left out."""
    for version, row in enumerate(rows, 1):
        if row[1:3] != (rows[0][1], version):
            raise _false(f"event {version} of {rows[0][1]} is left out")
    try:
        bookings = list(bookings_in([rows]))
    except Damaged as error:
        raise _false(error.problems[0].cause) from None
    if not rows or sum(booking.heading.size for booking in bookings) != len(rows):
        raise _false("the last booking has fewer events than its heading says")
    return bookings


def _parse(content: bytes, path: Path) -> tuple[str, list[_Proved]]:
    try:
        match json.loads(content, object_pairs_hook=_without_repeats):
            case {"format": "pitledger-receipt", "version": int(version)} if (
                version > FORMAT_VERSION
            ):
                cause = f"the receipt is in format {version}, which is newer than this program"
                raise Refused(Problem(cause, "Upgrade pitledger.", str(path)))
            case {
                "format": "pitledger-receipt",
                "version": 1 | 2,
                "checkpoint": str(note),
                "events": [*events],
                **unproved,
            } if not unproved:
                return note, [_proved(event) for event in events]
    except (ValueError, TypeError, RecursionError):
        pass
    raise _false("this is not a well-formed receipt")


def _without_repeats(members: list[tuple[str, Any]]) -> dict[str, Any]:
    """A repeated key would let a reader see one text while another is checked."""
    if len(unique := dict(members)) != len(members):
        raise ValueError("a repeated key")
    return unique


def _proved(event: Any) -> _Proved:
    match event:
        case {"leaf": str(text), "proof": [*hashes], **unproved} if not unproved:
            proof = [b64decode(node, validate=True) for node in hashes]
            if [b64encode(node).decode() for node in proof] == hashes:
                return row_of(text.encode()), proof
    raise ValueError("not an event with its proof")


def _false(cause: str) -> Damaged:
    return Damaged(Problem(cause, "Do not trust this receipt. Ask the casino for the original."))
