"""The receipt as a JSON file. docs/events.md describes each member."""

import json
from pathlib import Path
from typing import Any, NamedTuple

from domain.problems import Damaged, Problem, Refused
from ledger.audit.archives import row_of
from ledger.audit.notes import Checkpoint, claimed_checkpoint
from ledger.files.keys import from_base64, to_base64
from ledger.files.writing import read_start, write_whole
from ledger.log.log import StoredRow, leaf

FORMAT = "pitledger-receipt"
VERSION = 3
_MOST_BYTES = 64 * 1024 * 1024


class ShownEvent(NamedTuple):
    row: StoredRow
    proof: list[bytes] | None  # from its leaf to the checkpoint's root; a signed extract has none


class ReceiptFile(NamedTuple):
    note: str  # the signed checkpoint
    events: list[ShownEvent]
    is_extract: bool  # whether other patrons' events are left out
    signature: bytes | None = None  # the key's word that the entry had no further bookings

    @property
    def checkpoint(self) -> Checkpoint:
        """What the note says, with its signature unchecked."""
        return claimed_checkpoint(self.note)

    @property
    def statement(self) -> bytes:
        """What `signature` signs. Its first line keeps it from passing for a checkpoint."""
        checkpoint, scope = self.checkpoint, "extract" if self.is_extract else "whole"
        lines = (FORMAT, checkpoint.origin, checkpoint.size, to_base64(checkpoint.root), scope)
        start = "".join(f"{line}\n" for line in lines).encode()
        return start + b"".join(leaf(*event.row[:5]) + b"\n" for event in self.events)


def write_receipt(receipt: ReceiptFile, path: Path) -> None:
    document: dict[str, object] = {
        "format": FORMAT,
        "version": VERSION,
        "checkpoint": receipt.note,
        "events": [_event_member(event) for event in receipt.events],
    }
    if receipt.is_extract:
        document["extract"] = True
    if receipt.signature:
        document["signature"] = to_base64(receipt.signature)
    write_whole(path, json.dumps(document, indent=1).encode() + b"\n")


def _event_member(event: ShownEvent) -> dict[str, object]:
    member: dict[str, object] = {"leaf": leaf(*event.row[:5]).decode()}
    if event.proof is not None:
        member["proof"] = [to_base64(node) for node in event.proof]
    return member


def read_receipt(path: Path) -> ReceiptFile:
    """Checks the form only. An unknown member is refused, since a reader might trust it."""
    try:
        match json.loads(read_start(path, _MOST_BYTES), object_pairs_hook=_without_repeats):
            case {"format": "pitledger-receipt", "version": int(version)} if version > VERSION:
                cause = f"the receipt is in format {version}, which is newer than this program"
                raise Refused(Problem(cause, "Upgrade pitledger.", str(path)))
            case {
                "format": "pitledger-receipt",
                "version": 1 | 2 | 3,
                "checkpoint": str(note),
                "events": [*events],
                **others,
            } if others.keys() <= {"extract", "signature"} and others.get("extract", True) is True:
                signature = _decoded(others["signature"]) if "signature" in others else None
                return ReceiptFile(note, list(map(_shown, events)), "extract" in others, signature)
    except (ValueError, TypeError, RecursionError):
        pass
    raise false_receipt("this is not a well-formed receipt")


def false_receipt(cause: str) -> Damaged:
    return Damaged(Problem(cause, "Do not trust this receipt. Ask the casino for the original."))


def _without_repeats(members: list[tuple[str, Any]]) -> dict[str, Any]:
    """A repeated key would let a reader see one text while another is checked."""
    if len(unique := dict(members)) != len(members):
        raise ValueError("a repeated key")
    return unique


def _shown(member: Any) -> ShownEvent:
    match member:
        case {"leaf": str(text), "proof": [*hashes], **others} if not others:
            return ShownEvent(row_of(text.encode()), [_decoded(node) for node in hashes])
        case {"leaf": str(text), **others} if not others:
            return ShownEvent(row_of(text.encode()), None)
    raise ValueError("not an event")


def _decoded(text: object) -> bytes:
    if not (isinstance(text, str) and (data := from_base64(text))):
        raise ValueError("not base64")
    return data
