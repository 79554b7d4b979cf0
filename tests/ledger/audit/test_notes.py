import os
from base64 import b64decode, b64encode
from hashlib import sha256

import pytest
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey

from domain.problems import Damaged, Refused
from ledger.audit import notes
from ledger.audit.notes import Checkpoint, open_checkpoint
from ledger.files.keys import generate_keys, read_private_key

CHECKPOINT = Checkpoint("pitledger/Café Royal", 42, bytes(range(32)))
ROOT = b64encode(CHECKPOINT.root).decode()


def sign(checkpoint, path):
    return notes.sign(checkpoint, read_private_key(path))


@pytest.fixture
def keys(tmp_path):
    return generate_keys(tmp_path / "audit")


def signed_from_the_format_alone(text, private):
    _, _, name, key_id, typed_seed = private.read_text().strip().split("+", 4)
    key = Ed25519PrivateKey.from_private_bytes(b64decode(typed_seed)[1:])
    signature = b64encode(bytes.fromhex(key_id) + key.sign(text.encode())).decode()
    return f"{text}\n— {name} {signature}\n"


def test_keys_and_notes_follow_the_public_formats(keys):
    private, public = keys
    name, key_id, typed_key = public.read_text().strip().split("+", 2)
    assert (name, key_id) == ("audit", sha256(b"audit\n" + b64decode(typed_key)).hexdigest()[:8])
    assert private.read_text().startswith(f"PRIVATE+KEY+audit+{key_id}+")
    note = sign(CHECKPOINT, private)
    assert note == signed_from_the_format_alone(f"pitledger/Café Royal\n42\n{ROOT}\n", private)
    assert open_checkpoint(note, public) == CHECKPOINT


@pytest.mark.skipif(os.name != "posix", reason="needs POSIX permissions")
def test_the_private_key_is_its_owners_only(keys):
    assert keys[0].stat().st_mode & 0o077 == 0


def test_a_name_may_hold_dots_spaces_and_plus_signs(tmp_path):
    private, public = generate_keys(tmp_path / "cage + pit.2026")
    assert (private.name, public.name) == ("cage + pit.2026.key", "cage + pit.2026.pub")
    assert open_checkpoint(sign(CHECKPOINT, private), public) == CHECKPOINT


@pytest.mark.parametrize("existing", ["audit.key", "audit.pub"])
def test_neither_key_is_overwritten_nor_left_alone_without_its_pair(tmp_path, existing):
    (tmp_path / existing).write_text("precious")
    with pytest.raises(Refused, match="never overwritten"):
        generate_keys(tmp_path / "audit")
    assert {path.name: path.read_text() for path in tmp_path.iterdir()} == {existing: "precious"}


def test_any_changed_or_missing_character_is_damage(keys):
    note = sign(CHECKPOINT, keys[0])
    for at, character in enumerate(note):
        for changed in (note[:at] + chr(ord(character) ^ 1) + note[at + 1 :], note[:at]):
            with pytest.raises(Damaged):
                open_checkpoint(changed, keys[1])


def test_other_signers_are_ignored_and_are_not_enough(keys, tmp_path):
    witnessed = sign(CHECKPOINT, generate_keys(tmp_path / "witness")[0])
    with pytest.raises(Damaged, match=r"not signed by the key in audit\.pub"):
        open_checkpoint(witnessed, keys[1])
    both = witnessed + sign(CHECKPOINT, keys[0]).split("\n\n")[1]
    assert open_checkpoint(both, keys[1]) == CHECKPOINT


def test_extension_lines_are_allowed(keys):
    note = signed_from_the_format_alone(f"log\n0\n{ROOT}\nmore\n", keys[0])
    assert open_checkpoint(note, keys[1]) == Checkpoint("log", 0, CHECKPOINT.root)


@pytest.mark.parametrize("text", ["hello\n", f"log\n042\n{ROOT}\n", "log\n42\nAAAA\n"])
def test_signed_text_must_be_a_checkpoint(keys, text):
    with pytest.raises(Damaged, match="not an origin, a size and a root"):
        open_checkpoint(signed_from_the_format_alone(text, keys[0]), keys[1])


def test_an_origin_cannot_smuggle_in_another_size_and_root(keys):
    with pytest.raises(ValueError, match="cannot be written"):
        sign(Checkpoint(f"log\n7\n{ROOT}", 42, CHECKPOINT.root), keys[0])


def test_the_wrong_key_file_is_refused_without_being_shown(keys, tmp_path):
    private, public = keys
    with pytest.raises(Refused, match="a private key, not a public one") as refused:
        open_checkpoint(sign(CHECKPOINT, private), private)
    assert private.read_text()[-30:-1] not in repr(refused.value)
    with pytest.raises(Refused, match="a public key, not a private one"):
        sign(CHECKPOINT, public)
    with pytest.raises(Refused, match="no such file"):
        sign(CHECKPOINT, tmp_path / "missing.key")
    private.write_text(private.read_text().replace("+audit+", "+other+"))
    with pytest.raises(Refused, match="not a private key"):
        sign(CHECKPOINT, private)
