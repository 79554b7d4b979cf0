import shutil
from pathlib import Path

import pytest

from ledger import Damaged, Ledger
from tests.ledger.nightly.nights import CLOSING, night
from tests.support import slip


@pytest.mark.parametrize("lost", [None, "checkpoints", ".nightly.json"])
def test_a_key_never_signs_a_fork_of_what_it_has_signed(ledger, three_days, lost):
    ledger.archive("before.gz")
    key, _ = Ledger.keygen("night")
    first = night(ledger, key=key).checkpoint
    if lost:
        shutil.move(Path("reports", lost), "elsewhere")
    with Ledger("restored.db", by="Ana") as forked:
        forked.restore("before.gz")
        for _ in range(2):  # the second run has no other memory of the old log
            result = night(forked, key=key, **CLOSING)
            assert (result.exit_code, result.checkpoint) == (1, None)
            assert f"signed this ledger at position {ledger.position}" in result.problems[-1].cause
            assert not any(day.closed for day in result.days)
        assert {*Path("reports").glob("checkpoints/*")} <= {Path(first)}

        new_key, public = Ledger.keygen("after-the-restore")
        result = night(forked, key=new_key, **CLOSING)
        assert result.exit_code == 0
        assert forked.verify(checkpoint=result.checkpoint, key=public).checkpoints


def test_a_log_that_is_reported_as_forked_is_not_signed_even_by_a_new_key(ledger, three_days):
    ledger.archive("before.gz")
    night(ledger)
    with Ledger("restored.db", by="Ana") as forked:
        forked.restore("before.gz")
        result = night(forked, key=Ledger.keygen("night")[0])
    assert (result.exit_code, result.checkpoint) == (1, None)
    assert not Path("reports/checkpoints").exists()


@pytest.mark.parametrize(
    ("kept", "output"), [("latest", "latest"), ("march.checkpoint", "april.checkpoint")]
)
def test_nor_is_a_fork_signed_by_hand(sqlite_ledger, tmp_path, kept, output):
    key, _ = Ledger.keygen(tmp_path / "auditor")
    sqlite_ledger.archive(tmp_path / "before.gz")
    sqlite_ledger.book([slip("2026-03-01 20:00", "fill", 500, "CD1", ref="1")])
    sqlite_ledger.checkpoint(key, tmp_path / kept)
    note = (tmp_path / kept).read_bytes()
    with Ledger(tmp_path / "restored.db", by="Ana") as forked:
        forked.restore(tmp_path / "before.gz")
        forked.book([slip("2026-03-01 20:00", "fill", 50, "CD1", ref="1")])
        with pytest.raises(Damaged, match="rewritten"):
            forked.checkpoint(key, tmp_path / output)
        forked.checkpoint(Ledger.keygen(tmp_path / "new")[0], tmp_path / "new.checkpoint")
    assert (tmp_path / kept).read_bytes() == note
    assert not (tmp_path / "april.checkpoint").exists()
