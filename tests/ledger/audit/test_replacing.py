"""An archive, checkpoint or receipt replaces only what the log in hand can make again."""

from pathlib import Path

import pytest

from ledger import Ledger, LedgerError, Refused
from tests.support import EXAMPLE, slip

WRITERS = {
    "archive": lambda ledger, path: ledger.archive(path),
    "checkpoint": lambda ledger, path: ledger.checkpoint("k.key", path),
    "receipt": lambda ledger, path: ledger.receipt_for("casino", path, key="k.key"),
}


def fill(ledger, ref):
    ledger.book([slip("2026-03-01 20:00", "fill", "100", "CD1", ref=ref)])


@pytest.mark.parametrize("kind", WRITERS)
def test_only_an_earlier_one_of_the_same_log_is_replaced(kind, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write, kept = WRITERS[kind], Path("kept")
    Ledger.keygen("k")
    with Ledger("a.db") as ledger, Ledger("old.db") as put_back, Ledger("b.db") as other:
        ledger.setup(EXAMPLE / "house.toml")
        other.setup(EXAMPLE / "house.toml")
        ledger.archive("old.gz")
        put_back.restore("old.gz")
        kept.touch()
        write(ledger, kept)
        earlier = kept.read_bytes()
        fill(ledger, "F1")
        write(ledger, kept)
        fuller = kept.read_bytes()
        assert fuller != earlier
        for ref in ("F2", "F3", "F4"):  # shorter, then as long, then longer
            for wrong in (put_back, other):
                with pytest.raises(LedgerError):
                    write(wrong, kept)
                fill(wrong, ref)
        assert kept.read_bytes() == fuller
        for content in (b"the minutes of a meeting", fuller[:-20]):
            kept.write_bytes(content)
            with pytest.raises(Refused, match="would destroy"):
                write(ledger, kept)
            assert kept.read_bytes() == content


def test_another_keys_checkpoint_is_kept(sqlite_ledger, keys, tmp_path):
    sqlite_ledger.checkpoint(keys[0], tmp_path / "signed")
    with pytest.raises(Refused, match="another key signed"):
        sqlite_ledger.checkpoint(Ledger.keygen(tmp_path / "night")[0], tmp_path / "signed")


def test_an_id_that_is_no_recovery_cannot_be_accepted(sqlite_ledger):
    with pytest.raises(Refused, match="R9 is not a recovery"):
        sqlite_ledger.verify(accept_recovery="r9")
