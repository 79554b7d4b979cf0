import gzip
from pathlib import Path

import pytest

from ledger import Damaged, Ledger
from ledger.audit.archives import MOST_LINE_BYTES
from tests.ledger.audit import outsider
from tests.ledger.audit.tampering import archive_of, drop_triggers, edit_state, edited, leaves_in
from tests.support import ON_BOTH, as_json, run_sql


@ON_BOTH
def test_a_ledger_moves_between_databases_unchanged(everything, everything_archived, tmp_path):
    """The fixture came from SQLite. This takes it back there."""
    state = everything.archive(tmp_path / "again.gz")
    assert (tmp_path / "again.gz").read_bytes() == everything_archived.read_bytes()
    assert (tmp_path / "again.gz").stat().st_mode & 0o777 == 0o600
    with Ledger(tmp_path / "back.db") as back:
        assert back.restore(tmp_path / "again.gz") == state
        assert back.verify().root == everything.verify().root == state.root
        assert as_json(back.balances("players")) == as_json(everything.balances("players"))


@ON_BOTH
def test_only_the_very_same_restore_may_be_repeated(everything, everything_archived, target, cli):
    again = cli("restore", everything_archived, "--format", "json")
    assert (again.code, again.json["events"]) == (0, 0)
    shorter = archive_of(leaves_in(target)[:6], Path("shorter.gz"))
    assert cli("restore", shorter).code == 2
    drop_triggers(target)
    edit_state(target, 16, b":500", b":900")
    over_damage = cli("restore", everything_archived)
    assert over_damage.code == 2
    assert "not empty" in over_damage.err


@ON_BOTH
def test_a_damaged_archive_is_refused_and_leaves_no_ledger(everything_archived, target, cli):
    packed = everything_archived.read_bytes()
    text, leaves = gzip.decompress(packed), outsider.read_archive(packed)
    header, trailer = text[:20], text[text.rindex(b"end ") :]

    def resealed(forged):
        return archive_of(forged, Path("bad.gz")).read_bytes()

    cases = [
        (3, "not an archive", b"time,table\n"),
        (3, "not the header", b""),
        (3, "cut short", packed[:-3]),
        (3, "corrupt", packed + b"more"),
        (3, "bad.gz", packed[:900] + bytes([packed[900] ^ 1]) + packed[901:]),
        (3, "do not give the root", gzip.compress(text.replace(b":20000", b":20001"))),
        (3, "line 17: position 16 is due", gzip.compress(text.replace(leaves[15] + b"\n", b""))),
        (3, "the trailer counts", gzip.compress(text.replace(leaves[-1] + b"\n", b""))),
        (3, "its trailer", gzip.compress(text.removesuffix(trailer))),
        (3, "its trailer", gzip.compress(text + b"\n")),
        (3, "longer than any event", gzip.compress(header + b"1" * MOST_LINE_BYTES + b"\n", 1)),
        (3, "line 9: the line is not", resealed(edited(leaves, 8, b"buy-in/", b"\xff"))),
        (3, "leaves 0.01 in pot:CD1", resealed(edited(leaves, 16, b":500", b":501"))),
        (3, "not whole", resealed(leaves[:20])),
        (3, "cannot be replayed", resealed(edited(leaves, 8, b":20000", b":" + b"9" * 30))),
        (2, "Upgrade", gzip.compress(text.replace(b"archive 3", b"archive 4"))),
    ]
    if target.startswith("postgresql://"):  # only the faults that come after rows were written
        cases = [
            case for case in cases if case[1] in ("do not give the root", "cannot be replayed")
        ]
    for code, told, content in cases:
        Path("bad.gz").write_bytes(content)
        ran = cli("restore", "bad.gz")
        assert (ran.code, told in ran.err) == (code, True), ran.err
        if target.startswith("postgresql://"):
            assert run_sql(target, "SELECT 1 FROM pg_tables WHERE schemaname = 'public'") == []
        else:
            assert list(Path(target).parent.iterdir()) == []
    assert cli("restore", "absent.gz").code == 2
    assert cli("restore", everything_archived).code == 0


def test_a_log_of_several_pages_survives_the_trip(ledger, target, tmp_path):
    slips = ({"time": "2026-03-01 20:00", "table": "CD1", "action": "fill"},) * 2100
    ledger.book({**each, "amount": "1", "ref": f"F{n}"} for n, each in enumerate(slips))
    state = ledger.archive(tmp_path / "long.gz")
    with Ledger(tmp_path / "copy.db") as copy:
        copy.restore(tmp_path / "long.gz")
        assert copy.verify().root == state.root
        assert [row["position"] for row in copy.events()] == list(range(1, state.position + 1))
        assert sum(1 for _ in copy.events(table="CD1", types="TrayFilled")) == 2100
    drop_triggers(target)
    edit_state(target, 4100, b":100", b":900")
    with pytest.raises(Damaged, match=r"position 4100 \(entry fill/f2046\)"):
        ledger.verify()
