"""What `report exceptions` and `changes` show of a period, once something came after its close."""

from decimal import Decimal

import pytest

from ledger import Damaged, Ledger
from tests.projections.reports.casino import columns, lost
from tests.support import ON_BOTH, SIGNED, sign_off, slip

DAY = "2026-03-31"
HOUSE = '[casino]\ntimezone = "UTC"\n[tables.BJ1]\ngame = "blackjack"\nlog = "none"\n'


@pytest.fixture(scope="module")
def visited(tmp_path_factory):
    """March closes, and the auditor signs. Then a fill turns up, and a control is loosened."""
    folder = tmp_path_factory.mktemp("visited")
    house = folder / "house.toml"
    house.write_text(HOUSE)
    with Ledger(folder / "pitledger.db", by="Ana") as ledger:
        ledger.setup(house)
        ledger.book([{"day": DAY, "table": "BJ1", "opener": 0, "closer": 0, "drop": 9000}])
        sign_off(ledger, DAY)
        ledger.checkpoint(Ledger.keygen(folder / "audit")[0], folder / "visit")
        ledger.book([slip(f"{DAY} 12:00", "fill", "8000", "BJ1", "", "F1")])
        house.write_text(f"{HOUSE}[controls]\nvariance_threshold = 500\n")
        ledger.setup(house, **SIGNED)
        yield ledger, folder


def test_a_months_changes_show_a_later_entry_dated_in_it_and_new_settings(visited):
    ledger, folder = visited
    changes = ledger.changes(str(folder / "visit"), month="2026-03")
    assert {(row["report"], row["figure"]): row["after"] for row in changes} == {
        ("later", "entries"): 1,
        ("later", "fills"): Decimal(8000),
        ("later", "win"): Decimal(-8000),
        ("settings", "controls.variance_threshold"): "500.00",
    }
    assert "fill/f1 booked by Ana, and posted on 2026-04-01" in changes.notes[0]
    assert "casino changed by Ana, starting on 2026-04-01" in changes.notes[2]
    assert [row["report"] for row in ledger.changes(folder / "visit", month="2026-02")] == [
        "settings"
    ]
    assert "later" not in [row["report"] for row in ledger.changes(folder / "visit")]


def test_a_months_exceptions_show_a_later_entry_dated_in_it(visited):
    ledger, _ = visited
    for month in ("2026-03", "2026-04"):
        late = [
            row for row in ledger.report("exceptions", month=month) if row["entry"] == "fill/f1"
        ]
        assert [(row["day"], row["gaming_day"], row["amount"]) for row in late] == [
            ("2026-04-01", DAY, 8000)
        ]
    assert not ledger.report("exceptions", month="2026-02").rows
    assert "rule-change" in [row["kind"] for row in ledger.report("exceptions", month="2026-04")]


def test_changes_hold_the_log_to_the_checkpoint(visited, sqlite_ledger):
    with pytest.raises(Damaged, match="another ledger"):
        sqlite_ledger.changes(visited[1] / "visit")


@ON_BOTH
def test_each_late_hand_has_a_row_unless_they_are_asked_for_by_file(room):
    day = "2026-03-01"
    room.book(lost(1, f"{day} 13:00"))
    sign_off(room, day)
    hands = [row for hand in (2, 3, 4) for row in lost(hand, f"{day} 14:0{hand}")]
    room.book([*hands, slip(f"{day} 15:00", "fill", "500", "DY1", "", "F1")], source="a.csv")
    room.book(lost(5, f"{day} 16:00"), source="b.csv")

    def late(**options):
        rows = columns(room.report("exceptions", day=day, **options), "kind detail amount")
        return [row[1:] for row in rows if row[0] == "late-entry"]

    assert len(late()) == 5
    assert late(by_file=True) == [
        (f"3 hands of {day} in a.csv", "18.00"),
        (f"fill F1 of {day}", "500.00"),
        (f"hand 5 of {day}", "6.00"),
    ]
