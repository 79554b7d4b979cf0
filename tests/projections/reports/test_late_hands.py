from ledger.formats.table import table_text
from tests.projections.reports.casino import columns, lost
from tests.support import SIGNED, slip

DAY = "2026-03-01"


def test_a_terminal_gets_one_row_for_each_files_late_hands_and_data_gets_every_hand(room):
    room.book(lost(1, f"{DAY} 13:00"))
    room.close_day(DAY, accept_variances=True, **SIGNED)
    hands = [row for hand in (2, 3, 4) for row in lost(hand, f"{DAY} 14:0{hand}")]
    room.book([*hands, slip(f"{DAY} 15:00", "fill", "500", "DY1", "", "F1")], source="a.csv")
    room.book(lost(5, f"{DAY} 16:00"), source="b.csv")
    report = room.report("exceptions", day="2026-03-02")
    assert len(report) == 5
    assert columns(report.for_people, "table detail amount") == [
        ("DY1", f"3 hands of {DAY} in a.csv", "18.00"),
        ("DY1", f"fill F1 of {DAY}", "500.00"),
        ("DY1", f"hand 5 of {DAY}", "6.00"),
    ]
    assert table_text(report).count("late-entry") == 3
