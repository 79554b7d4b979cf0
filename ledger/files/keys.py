"""Ed25519 keys and their files, for checkpoints and for staff.

A key file is one line, as Go's golang.org/x/mod/sumdb/note reads and writes it: `NAME+ID+KEY` for
a public key, and the same after `PRIVATE+KEY+` for a private one. A passphrase seals that line.
"""

import os
import re
import secrets
import unicodedata
from base64 import b64decode, b64encode
from collections.abc import Callable
from dataclasses import dataclass, field
from hashlib import scrypt, sha256
from pathlib import Path

from cryptography.exceptions import InvalidSignature, InvalidTag
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey, Ed25519PublicKey
from cryptography.hazmat.primitives.ciphers.aead import AESGCM

from domain.problems import Problem, Refused, refusal
from ledger.files.access import Audience, create
from ledger.files.decoding import to_text
from ledger.files.writing import file_error, read_start, sync_folder

KEY_ID_BYTES = 4
_MOST_KEY_FILE_BYTES = 4096
_ED25519 = b"\1"
_SEED_BYTES = 32
_SALT_BYTES = 16
_LEAST_PASSPHRASE_CHARACTERS = 8
_PRIVATE_PREFIX = "PRIVATE+KEY+"
_SEALED_PREFIX = "SEALED+PRIVATE+KEY+"
_NONCE = bytes(12)  # each salt gives a new cipher key, which seals one line
_KEY_LINE = re.compile(r"([^\s+]+)\+([0-9a-fA-F]{8})\+([A-Za-z0-9+/]{44})")


@dataclass(frozen=True, slots=True)
class PublicKey:
    name: str
    material: bytes

    @property
    def id(self) -> bytes:
        return sha256(self.name.encode() + b"\n" + _ED25519 + self.material).digest()[:KEY_ID_BYTES]

    @property
    def line(self) -> str:
        return _line(self, self.material)

    def verifies(self, signature: bytes, message: bytes) -> bool:
        try:
            Ed25519PublicKey.from_public_bytes(self.material).verify(signature, message)
        except InvalidSignature:
            return False
        return True


@dataclass(frozen=True, slots=True)
class PrivateKey:
    path: Path
    public: PublicKey
    seed: bytes = field(repr=False)

    def sign(self, message: bytes) -> bytes:
        return Ed25519PrivateKey.from_private_bytes(self.seed).sign(message)


def generate_keys(name: Path, passphrase: str | None = None) -> tuple[Path, Path]:
    """Write NAME.key, for its owner only, and NAME.pub. Return the two paths in that order."""
    if name.name in ("", "..") or not name.name.isprintable():
        raise Refused(Problem(f"'{name}' cannot name a key", "Give a name such as night-audit."))
    if passphrase is not None and len(passphrase) < _LEAST_PASSPHRASE_CHARACTERS:
        remedy = f"Use {_LEAST_PASSPHRASE_CHARACTERS} characters or more; several words are best."
        raise refusal("the passphrase is too short", remedy)
    private_path = name.with_name(f"{name.name}.key")
    public_path = name.with_name(f"{name.name}.pub")
    signer = re.sub(r"[\s+]", "-", name.name)  # the note format keeps these as separators
    seed = secrets.token_bytes(_SEED_BYTES)
    public = PublicKey(signer, _public_half(seed))
    private_line = _PRIVATE_PREFIX + _line(public, seed)
    if passphrase is not None:
        salt = secrets.token_bytes(_SALT_BYTES)
        sealed = _cipher(passphrase, salt).encrypt(_NONCE, private_line.encode(), None)
        private_line = _SEALED_PREFIX + to_base64(salt + sealed)
    _create(public_path, public.line, "anyone")
    try:
        _create(private_path, private_line, "owner")
    except BaseException:
        public_path.unlink()
        raise
    return private_path, public_path


def read_public_key(path: Path) -> PublicKey:
    line = saved_text(path, _MOST_KEY_FILE_BYTES)
    if key := parse_public_key(line):
        return key
    is_private = line.startswith((_PRIVATE_PREFIX, _SEALED_PREFIX))
    cause = "this is a private key, not a public one" if is_private else "this is not a public key"
    raise Refused(Problem(cause, "Give the .pub file that keygen wrote.", str(path)))


def read_private_key(
    path: Path, passphrase_for: Callable[[Path], str | None] = lambda _: None
) -> PrivateKey:
    return private_key_in(read_start(path, _MOST_KEY_FILE_BYTES), path, passphrase_for)


def private_key_in(
    content: bytes, path: Path, passphrase_for: Callable[[Path], str | None]
) -> PrivateKey:
    """`path` only names the key in messages."""
    line = _text_of(content[:_MOST_KEY_FILE_BYTES])
    if line.startswith(_SEALED_PREFIX):
        line = _unsealed(path, line, passphrase_for(path))
    if line.startswith(_PRIVATE_PREFIX) and (parts := _parts(line.removeprefix(_PRIVATE_PREFIX))):
        name, key_id, seed = parts
        if (public := PublicKey(name, _public_half(seed))).id == key_id:
            return PrivateKey(path, public, seed)
    is_public = parse_public_key(line) is not None
    cause = "this is a public key, not a private one" if is_public else "this is not a private key"
    raise Refused(Problem(cause, "Give the .key file that keygen wrote.", str(path)))


def parse_public_key(line: str) -> PublicKey | None:
    if parts := _parts(line):
        name, key_id, material = parts
        if (key := PublicKey(name, material)).id == key_id:
            return key
    return None


def saved_text(path: Path, most_bytes: int) -> str:
    return _text_of(read_start(path, most_bytes))


def _text_of(content: bytes) -> str:
    """Mail and editors change the encoding and add blank lines. What is not text reads as empty."""
    try:
        return to_text(content).strip()
    except Refused:
        return ""


def to_base64(data: bytes) -> str:
    return b64encode(data).decode()


def from_base64(text: str) -> bytes:
    """The bytes of canonical base64, else none: a changed spare bit is a change too."""
    try:
        data = b64decode(text, validate=True)
    except ValueError:
        return b""
    return data if to_base64(data) == text else b""


def _line(public: PublicKey, material: bytes) -> str:
    return f"{public.name}+{public.id.hex()}+{to_base64(_ED25519 + material)}"


def _parts(line: str) -> tuple[str, bytes, bytes] | None:
    match = _KEY_LINE.fullmatch(line)
    if not match or not (typed := from_base64(match[3])).startswith(_ED25519):
        return None
    return match[1], bytes.fromhex(match[2]), typed[1:]


def _public_half(seed: bytes) -> bytes:
    return Ed25519PrivateKey.from_private_bytes(seed).public_key().public_bytes_raw()


def _unsealed(path: Path, line: str, passphrase: str | None) -> str:
    if passphrase is None:
        remedy = "Run this at a terminal, which asks for it, or set PITLEDGER_PASSPHRASE."
        raise Refused(Problem("this key needs its passphrase", remedy, str(path)))
    content = from_base64(line.removeprefix(_SEALED_PREFIX))
    cipher = _cipher(passphrase, content[:_SALT_BYTES])
    try:
        return cipher.decrypt(_NONCE, content[_SALT_BYTES:], None).decode(errors="replace")
    except InvalidTag:
        remedy = "Type it again. If it is forgotten, make a new key and have that one approved."
        raise Refused(Problem("the passphrase does not open this key", remedy, str(path))) from None


def _cipher(passphrase: str, salt: bytes) -> AESGCM:
    typed = unicodedata.normalize("NFC", passphrase).encode(errors="surrogatepass")
    return AESGCM(scrypt(typed, salt=salt, n=2**16, r=8, p=1, maxmem=2**27, dklen=32))


def _create(path: Path, line: str, audience: Audience) -> None:
    """Write a new file. Creating it exclusively means that even a race cannot destroy a key."""
    try:
        stream = create(path, audience)
        try:
            with stream:
                stream.write(f"{line}\n".encode())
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
