import shutil
from pathlib import Path

import pytest

from ledger import Damaged, Ledger, Refused
from tests.ledger.nightly.nights import CLOSING, is_clear, night
from tests.support import EXAMPLE, slip


def everything_in(folder):
    paths = [Path(folder), *Path(folder).rglob("*")]
    return {path: (path.stat().st_mtime_ns, path.is_file() and path.read_bytes()) for path in paths}


@pytest.mark.parametrize(
    "lost", [[], ["checkpoints"], [".nightly.json"], [".nightly.json", "checkpoints"]]
)
def test_a_folder_refuses_another_ledger_and_a_fork_of_its_own(sqlite_ledger, three_days, lost):
    sqlite_ledger.archive("before.gz")
    key, _ = Ledger.keygen("night")
    night(sqlite_ledger, key=key)
    for name in lost:
        shutil.move(Path("reports", name), f"moved-{name}")
    before = everything_in("reports")
    with Ledger("restored.db", by="Ana") as forked, Ledger("other.db", by="Bo") as other:
        forked.restore("before.gz")
        other.setup(EXAMPLE / "house.toml")
        for ledger in (forked, other):
            with pytest.raises(Refused, match=r"another ledger|does not continue"):
                night(ledger, key=key, **CLOSING)
            assert not ledger.entries().rows
        assert everything_in("reports") == before
        assert len(night(forked, reports="after-the-restore").files) == 4
    assert is_clear(night(sqlite_ledger))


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
