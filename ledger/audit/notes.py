"""Signed checkpoints: c2sp.org/tlog-checkpoint inside c2sp.org/signed-note."""

import re
from dataclasses import dataclass
from pathlib import Path

from domain.problems import Damaged, Problem
from ledger.files.keys import (
    KEY_ID_BYTES,
    PrivateKey,
    PublicKey,
    from_base64,
    read_public_key,
    saved_text,
    to_base64,
)
from ledger.log.merkle import HASH_BYTES

MOST_SIGNATURES = 100
MOST_NOTE_CHARACTERS = 1_000_000
_SIGNATURE_MARK = "\N{EM DASH}"

_SIGNATURE_LINE = re.compile(_SIGNATURE_MARK + r" ([^\s+]+) (\S+)")
_CHECKPOINT_TEXT = re.compile(r"(.+)\n(0|[1-9][0-9]{0,19})\n(.+)\n(?:.+\n)*")
_FORBIDDEN_IN_A_NOTE = re.compile(r"[\x00-\x09\x0b-\x1f\ud800-\udfff]")


@dataclass(frozen=True, slots=True)
class Checkpoint:
    """What a signer vouches for: the log named `origin` had this root at `size` events."""

    origin: str
    size: int
    root: bytes


def sign(checkpoint: Checkpoint, key: PrivateKey) -> str:
    """The checkpoint as a signed note. Store it as UTF-8."""
    text = f"{checkpoint.origin}\n{checkpoint.size}\n{to_base64(checkpoint.root)}\n"
    if _FORBIDDEN_IN_A_NOTE.search(text) or _parse_checkpoint(text) != checkpoint:
        raise ValueError(f"{checkpoint} cannot be written as a note")
    signature = key.public.id + key.sign(text.encode())
    return f"{text}\n{_SIGNATURE_MARK} {key.public.name} {to_base64(signature)}\n"


def read_note(path: Path) -> str:
    return saved_text(path, MOST_NOTE_CHARACTERS + 1) + "\n"


def open_checkpoint(note: str, public_key_path: Path) -> Checkpoint:
    """The checkpoint in a note, provided that this key signed it. Other signers are ignored."""
    return _signed_by(note, read_public_key(public_key_path), public_key_path)


def own_checkpoint(note: str, key: PrivateKey) -> Checkpoint | None:
    """The checkpoint in a note if this private key signed it."""
    try:
        return _signed_by(note, key.public, key.path)
    except Damaged:
        return None


def _signed_by(note: str, key: PublicKey, key_path: Path) -> Checkpoint:
    text, signatures = _split_note(note)
    by_this_key = [
        signature[KEY_ID_BYTES:]
        for name, signature in signatures
        if name == key.name and signature.startswith(key.id)
    ]
    if not by_this_key:
        cause = f"the checkpoint is not signed by the key in {key_path.name}"
        raise Damaged(Problem(cause, "Check that this is the signer's public key."))
    if not all(key.verifies(signature, text.encode()) for signature in by_this_key):
        raise _untrustworthy("the checkpoint does not match its signature")
    return claimed_checkpoint(note)


def claimed_checkpoint(note: str) -> Checkpoint:
    """What a note says, with its signatures unchecked."""
    checkpoint = _parse_checkpoint(_split_note(note)[0])
    if checkpoint is None:
        raise _untrustworthy("the signed text is not an origin, a size and a root")
    return checkpoint


def _split_note(note: str) -> tuple[str, list[tuple[str, bytes]]]:
    """The signed text, and each signature with its signer's name."""
    malformed = _untrustworthy("the checkpoint is not a well-formed signed note")
    if len(note) > MOST_NOTE_CHARACTERS or _FORBIDDEN_IN_A_NOTE.search(note):
        raise malformed
    text, blank_line, block = note.rpartition("\n\n")
    *lines, unfinished = block.split("\n")
    if not blank_line or unfinished or not 0 < len(lines) <= MOST_SIGNATURES:
        raise malformed
    signatures = []
    for line in lines:
        match = _SIGNATURE_LINE.fullmatch(line)
        if not match or len(signature := from_base64(match[2])) <= KEY_ID_BYTES:
            raise malformed
        signatures.append((match[1], signature))
    return text + "\n", signatures


def _parse_checkpoint(text: str) -> Checkpoint | None:
    match = _CHECKPOINT_TEXT.fullmatch(text)
    if not match or len(root := from_base64(match[3])) != HASH_BYTES:
        return None
    return Checkpoint(match[1], int(match[2]), root)


def _untrustworthy(cause: str) -> Damaged:
    return Damaged(Problem(cause, "Do not trust this copy. Get the original from its signer."))
