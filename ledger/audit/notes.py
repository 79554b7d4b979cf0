"""Signed checkpoints (c2sp.org/tlog-checkpoint inside c2sp.org/signed-note), with Ed25519.

A key file is one line, as Go's golang.org/x/mod/sumdb/note reads and writes it:
`NAME+ID+KEY` for a public key, and the same after `PRIVATE+KEY+` for a private one.
"""

import os
import re
import secrets
from base64 import b64decode, b64encode
from dataclasses import dataclass, field
from hashlib import sha256
from pathlib import Path
from typing import TYPE_CHECKING

from domain.problems import Damaged, Problem, Refused
from ledger.decoding import to_text
from ledger.files import PRIVATE, SHARED, create, file_error, read_start, sync_folder
from ledger.log.merkle import HASH_BYTES

if TYPE_CHECKING:
    from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey

MOST_SIGNATURES = 100
MOST_NOTE_CHARACTERS = 1_000_000
_MOST_KEY_FILE_BYTES = 4096
_ED25519 = b"\1"
_SEED_BYTES = 32
_KEY_ID_BYTES = 4
_PRIVATE_PREFIX = "PRIVATE+KEY+"
_SIGNATURE_MARK = "\N{EM DASH}"

_KEY_LINE = re.compile(r"([^\s+]+)\+([0-9a-fA-F]{8})\+([A-Za-z0-9+/]{44})")
_SIGNATURE_LINE = re.compile(_SIGNATURE_MARK + r" ([^\s+]+) (\S+)")
_CHECKPOINT_TEXT = re.compile(r"(.+)\n(0|[1-9][0-9]{0,19})\n(.+)\n(?:.+\n)*")
_FORBIDDEN_IN_A_NOTE = re.compile(r"[\x00-\x09\x0b-\x1f\ud800-\udfff]")


@dataclass(frozen=True, slots=True)
class Checkpoint:
    """What a signer vouches for: the log named `origin` had this root at `size` events."""

    origin: str
    size: int
    root: bytes


@dataclass(frozen=True, slots=True)
class _Key:
    name: str
    id: bytes
    material: bytes = field(repr=False)  # the seed of a private key, or the public key

    def line(self) -> str:
        return f"{self.name}+{self.id.hex()}+{_encode(_ED25519 + self.material)}\n"


def generate_keys(name: Path) -> tuple[Path, Path]:
    """Write NAME.key, for its owner only, and NAME.pub. Return the two paths in that order."""
    if name.name in ("", "..") or not name.name.isprintable():
        raise Refused(Problem(f"'{name}' cannot name a key", "Give a name such as night-audit."))
    private_path = name.with_name(f"{name.name}.key")
    public_path = name.with_name(f"{name.name}.pub")
    signer = re.sub(r"[\s+]", "-", name.name)  # the note format keeps these as separators
    seed = secrets.token_bytes(_SEED_BYTES)
    public = _public_half(seed)
    key_id = _key_id(signer, public)
    _create(public_path, _Key(signer, key_id, public).line(), SHARED)
    try:
        _create(private_path, _PRIVATE_PREFIX + _Key(signer, key_id, seed).line(), PRIVATE)
    except BaseException:
        public_path.unlink()
        raise
    return private_path, public_path


def check_private_key(path: Path) -> None:
    """Refuse now a key that `sign` would refuse."""
    _read_key(path, private=True)


def sign(checkpoint: Checkpoint, private_key_path: Path) -> str:
    """The checkpoint as a signed note. Store it as UTF-8."""
    text = f"{checkpoint.origin}\n{checkpoint.size}\n{_encode(checkpoint.root)}\n"
    if _FORBIDDEN_IN_A_NOTE.search(text) or _parse_checkpoint(text) != checkpoint:
        raise ValueError(f"{checkpoint} cannot be written as a note")
    key = _read_key(private_key_path, private=True)
    signature = _signer(key.material).sign(text.encode())
    return f"{text}\n{_SIGNATURE_MARK} {key.name} {_encode(key.id + signature)}\n"


def read_note(path: Path) -> str:
    return _saved_text(path, MOST_NOTE_CHARACTERS + 1) + "\n"


def open_checkpoint(note: str, public_key_path: Path) -> Checkpoint:
    """The checkpoint in a note, provided that this key signed it. Other signers are ignored."""
    return _signed_by(note, _read_key(public_key_path, private=False), public_key_path)


def own_checkpoint(note: str, private_key_path: Path) -> Checkpoint | None:
    """The checkpoint in a note if this private key signed it."""
    private = _read_key(private_key_path, private=True)
    public = _Key(private.name, private.id, _public_half(private.material))
    try:
        return _signed_by(note, public, private_key_path)
    except Damaged:
        return None


def _signed_by(note: str, key: _Key, key_path: Path) -> Checkpoint:
    text, signatures = _split_note(note)
    by_this_key = [
        signature[_KEY_ID_BYTES:]
        for name, signature in signatures
        if name == key.name and signature.startswith(key.id)
    ]
    if not by_this_key:
        cause = f"the checkpoint is not signed by the key in {key_path.name}"
        raise Damaged(Problem(cause, "Check that this is the signer's public key."))
    if not all(_verifies(key, signature, text) for signature in by_this_key):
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
        if not match or len(signature := _decode(match[2])) <= _KEY_ID_BYTES:
            raise malformed
        signatures.append((match[1], signature))
    return text + "\n", signatures


def _parse_checkpoint(text: str) -> Checkpoint | None:
    match = _CHECKPOINT_TEXT.fullmatch(text)
    if not match or len(root := _decode(match[3])) != HASH_BYTES:
        return None
    return Checkpoint(match[1], int(match[2]), root)


def _untrustworthy(cause: str) -> Damaged:
    return Damaged(Problem(cause, "Do not trust this copy. Get the original from its signer."))


def _saved_text(path: Path, most_bytes: int) -> str:
    """Mail and editors change the encoding and add blank lines. What is not text reads as empty."""
    content = read_start(path, most_bytes)
    try:
        return to_text(content).strip()
    except Refused:
        return ""


def _read_key(path: Path, *, private: bool) -> _Key:
    line = _saved_text(path, _MOST_KEY_FILE_BYTES)
    wanted, other, suffix = (
        ("private", "public", "key") if private else ("public", "private", "pub")
    )
    is_private = line.startswith(_PRIVATE_PREFIX)
    key = _parse_key(line.removeprefix(_PRIVATE_PREFIX), private=is_private)
    if key and is_private == private:
        return key
    cause = f"this is a {other} key, not a {wanted} one" if key else f"this is not a {wanted} key"
    raise Refused(Problem(cause, f"Give the .{suffix} file that keygen wrote.", str(path)))


def _parse_key(line: str, *, private: bool) -> _Key | None:
    match = _KEY_LINE.fullmatch(line)
    if not match or not (typed := _decode(match[3])).startswith(_ED25519):
        return None
    key = _Key(match[1], bytes.fromhex(match[2]), typed[1:])
    public = _public_half(key.material) if private else key.material
    return key if key.id == _key_id(key.name, public) else None


def _create(path: Path, line: str, mode: int) -> None:
    """Write a new file. Creating it exclusively means that even a race cannot destroy a key."""
    try:
        stream = create(path, mode)
        try:
            with stream:
                stream.write(line.encode())
                stream.flush()
                os.fsync(stream.fileno())
        except BaseException:
            path.unlink()  # once it is closed, as Windows demands
            raise
        sync_folder(path.parent)
    except FileExistsError:
        cause = "this file exists, and a key is never overwritten"
        raise Refused(Problem(cause, "Choose another name.", str(path))) from None
    except OSError as error:
        raise file_error(error, path) from error


def _key_id(name: str, public: bytes) -> bytes:
    return sha256(name.encode() + b"\n" + _ED25519 + public).digest()[:_KEY_ID_BYTES]


def _signer(seed: bytes) -> "Ed25519PrivateKey":
    from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey

    return Ed25519PrivateKey.from_private_bytes(seed)


def _public_half(seed: bytes) -> bytes:
    return _signer(seed).public_key().public_bytes_raw()


def _verifies(key: _Key, signature: bytes, text: str) -> bool:
    from cryptography.exceptions import InvalidSignature
    from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PublicKey

    try:
        Ed25519PublicKey.from_public_bytes(key.material).verify(signature, text.encode())
    except InvalidSignature:
        return False
    return True


def _encode(data: bytes) -> str:
    return b64encode(data).decode()


def _decode(text: str) -> bytes:
    """The bytes of canonical base64, else none: a changed spare bit is a change too."""
    try:
        data = b64decode(text, validate=True)
    except ValueError:
        return b""
    return data if _encode(data) == text else b""
