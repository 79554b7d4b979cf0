"""Checkpoints, keys and receipts as Notepad, PowerShell and mail programs save them."""

import pytest

from ledger import Ledger
from tests.support import EXAMPLE, run_cli


@pytest.fixture
def signed(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    with Ledger(by="Ana") as ledger:
        ledger.setup(EXAMPLE / "house.toml")
        ledger.import_files(EXAMPLE / "play.csv")
        Ledger.keygen("Zoë")
        ledger.checkpoint("Zoë.key", "checkpoint")
        ledger.receipt(
            "DY1", 4, "2026-03-01", "receipt.json", checkpoint="checkpoint", everyone=True
        )
        yield ledger


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "utf-16-be", "cp1252"])
def test_they_hold_in_any_usual_encoding(signed, tmp_path, encoding):
    for name in ("Zoë.key", "Zoë.pub", "checkpoint", "receipt.json"):
        path = tmp_path / name
        path.write_text(path.read_text("utf-8") + "\n", encoding, newline="\r\n")
    signed.checkpoint("Zoë.key", "again")
    verified = signed.verify(checkpoint=["checkpoint", "again"], key="Zoë.pub")
    assert verified.checkpoints == (signed.position,)
    assert Ledger.check_receipt("receipt.json", "Zoë.pub").root == verified.root


def test_what_is_not_text_is_neither_a_checkpoint_nor_a_key(signed, tmp_path):
    (tmp_path / "junk").write_bytes(bytes(range(256)))
    assert run_cli("verify", "--checkpoint", "junk", "--key", "Zoë.pub").code == 3
    assert (
        "not a public key" in run_cli("verify", "--checkpoint", "checkpoint", "--key", "junk").err
    )
