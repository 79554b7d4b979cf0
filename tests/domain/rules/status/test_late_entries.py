"""One row for each file and closed day, until two people accept it."""

from domain.rules.status.late_entries import LateEntry, late_entries


def late(number, kind="fill", cents=100_00, day="2026-03-01", file="late.csv", table="BJ1"):
    entry = f"{kind}/{number}"
    return LateEntry(entry, number, kind, day, "2026-03-05", table, cents, file, file, entry)


def rows_for(*entries, accepted=()):
    return list(late_entries(entries, {row.id for row in accepted}))


def test_each_file_and_day_has_one_row():
    rows = rows_for(late(1), late(2), late(3, day="2026-03-02"), late(4, file=None))
    assert [(row.day, row.cents) for row in rows] == [
        ("2026-03-01", 200_00),
        ("2026-03-02", 100_00),
        ("2026-03-01", 100_00),
    ]
    assert rows[0].detail.startswith("2 fills of 200.00 came in late.csv after the day had closed")
    assert rows[2].detail.startswith("1 fill of 100.00 (fill/4) came from a program")


def test_unlike_entries_are_not_added_up():
    [row] = rows_for(late(1), late(2, "credit", 30_00), late(3, "hand", None, table="CD1"))
    assert (row.cents, row.table) == (None, None)
    assert row.detail.startswith("1 fill of 100.00, 1 credit of 30.00, 1 hand came")


def test_an_acceptance_covers_what_had_come_and_nothing_later():
    first = rows_for(late(1))
    assert rows_for(late(1), accepted=first) == []
    [row] = rows_for(late(1), late(2, cents=8000_00), accepted=first)
    assert row.cents == 8000_00


def test_a_reversal_answers_for_its_entry_and_brings_no_accepted_row_back():
    undone = late(2)._replace(status="reversed")
    assert rows_for(undone) == []
    assert [row.cents for row in rows_for(late(1), undone)] == [100_00]
    assert rows_for(late(1), undone, accepted=rows_for(late(1), late(2))) == []


def test_an_entry_that_is_brought_back_needs_accepting_again():
    undone, again = late(1)._replace(status="reversed"), late(1)._replace(position=9)
    assert len(rows_for(undone, again, accepted=rows_for(late(1)))) == 1
