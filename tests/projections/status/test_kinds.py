"""Where each kind begins and ends, and what accepting it covers."""

import pytest

from domain.calendar import add_days
from domain.rules.status.kinds import STATUS_KINDS, RowKind
from ledger import Damaged
from tests.projections.reports.casino import columns, count, walkover
from tests.projections.status import month as plant
from tests.projections.status.month import DAYS, TODAY, Month, at, house, ids_of, listed
from tests.support import SIGNED, refused, run_sql, slip


@pytest.fixture
def month():
    return Month()


@pytest.fixture
def room(set_up):
    return set_up(house())


def test_a_check_on_a_day_is_given_each_tables_figures(example, monkeypatch):
    fills = {}

    def note_fills(facts):
        fills.update({part.table.name: part.booked["fills"] for part in facts.tables})
        return []

    monkeypatch.setitem(STATUS_KINDS, "new", RowKind("new", "one", "many", note_fills))
    example.status(day="2026-03-01")
    assert fills == {"CD1": 0, "DY1": 1000_00}


def test_an_acceptance_lapses_when_its_figure_changes(month, room):
    plant.variance(month, DAYS[0])
    [first] = listed(month.book(room), "id")
    assert room.accept(first.lower(), **SIGNED).events
    assert not room.accept(first, **SIGNED).events
    assert (listed(room), room.reconcile(DAYS[0]).summary) == (
        [],
        "4 counts agree, 1 over or short, 2 unchecked, all answered for",
    )
    assert ("acceptance", "-0.75") in columns(room.report("exceptions"), "kind amount")

    room.book(walkover(2, at(DAYS[0], 10)))
    assert listed(room, "kind amount") == ["variance -1.75"]
    with refused(room, "cannot be closed with 1 variance"):
        room.close_day(DAYS[0], approved_by="Lee")
    [second] = listed(room, "id")
    room.book(walkover(3, at(DAYS[0], 20)))
    with refused(room, f"{second} is not listed"):
        room.accept(second, **SIGNED)

    room.accept(listed(room, "id"), **SIGNED)
    assert "Posted -2.75 to over/short" in room.close_day(DAYS[0], approved_by="Lee").summary


def test_an_acceptance_that_is_not_in_the_log_closes_nothing(month, room, target):
    plant.variance(month, DAYS[0])
    [name] = listed(month.book(room), "id")
    values = (
        f"1, 'acceptance/x', '{name}', '{DAYS[0]}', '{DAYS[0]}', 'CD1', 'short', 'Lee', 'ok', NULL"
    )
    run_sql(target, f"INSERT INTO acceptances_versions VALUES ({values}, 1, 0)")
    with pytest.raises(Damaged, match="is not in the log"):
        room.close_day(DAYS[0], approved_by="Lee")


def test_a_run_of_silent_days_is_one_row_and_may_be_answered_in_parts(month, room):
    for day in DAYS[2:]:
        del month.play[day], month.counts[day]
    [run] = month.book(room).status()
    assert (run["day"], run["table"]) == (DAYS[2], None)
    assert f"{DAYS[2]} to {DAYS[-1]}" in run["detail"]
    assert listed(room, day=TODAY) == []

    room.accept(listed(room, "id", day=DAYS[3]), **SIGNED)
    room.book([{"day": DAYS[-1], "table": "CD1", "opened": "no"}])
    assert listed(room, "day table") == [f"{DAYS[2]} None", f"{DAYS[4]} None", f"{DAYS[5]} BJ1"]
    with refused(room, "2 silent days"):
        room.close_day(DAYS[4], approved_by="Lee", through=True)


def test_a_table_is_not_silent_before_it_was_added(month, room, set_up):
    month.book(room)
    set_up(house() + '[tables.BJ2]\ngame = "blackjack"\nlog = "none"\n')
    assert listed(room) == []


def test_a_stray_day_makes_no_silent_days_even_once_closed(month, room):
    month.book(room).book(walkover(1, "1970-01-02 12:00"))
    assert sorted(set(listed(room))) == ["not-counted", "stray-date"]
    [day] = set(listed(room, "day"))
    room.accept(listed(room, "id"), **SIGNED)
    room.close_day(day, approved_by="Lee")
    assert listed(room) == []


def test_a_stray_entry_for_a_closed_day_holds_the_day_that_it_posts_on(month, room):
    month.book(room).close_day(DAYS[0], approved_by="Lee")
    room.book([slip("1970-01-02 12:00", "cash-out", "5", player="P3")])
    assert listed(room, day=DAYS[1]) == ["late-entry", "stray-date"]
    with refused(room, "1 stray date"):
        room.close_day(DAYS[1], approved_by="Lee")


def test_a_late_hand_answers_a_late_count(month, room):
    plant.not_counted(month, DAYS[0])
    month.book(room).close_day(DAYS[0], accept_variances=True, **SIGNED)
    room.book([count(DAYS[0], "CD1", fees=2)])
    room.accept(ids_of(room, "late-entry"), **SIGNED)
    assert listed(room, "kind amount") == ["late-variance 1.00"]
    room.book(walkover(2, at(DAYS[0], 10)))
    assert listed(room) == ["late-entry"]


def test_a_gap_is_seen_from_its_own_day_however_far_the_slip_before(month, room):
    month.play[DAYS[-1]][-1]["ref"] = "F900"
    [row] = month.book(room).status(day=DAYS[-1])
    assert row["detail"].startswith("no slip F6 to F899, after fill F5")


def test_markers_that_are_overpaid_or_over_their_limit(month, set_up):
    cage = "[cage]\nopening_cash = 1000\nopening_chips = 9000\n[credit]\nP3 = 100\n"
    room = set_up(house() + cage)
    room.book(
        [
            slip(at(DAYS[-1]), "marker", "150", player="P3", ref="M1"),
            slip(at(DAYS[-1], 1), "marker", "10", player="P4", ref="M3"),
            slip(at(DAYS[-1], 2), "marker-payment", "30", player="P4"),
        ]
    )
    found = [row for row in listed(room, "kind amount") if row.startswith(("imp", "slip"))]
    assert found == ["slip-gap None", "impossible-balance 50.00", "impossible-balance 20.00"]


def test_status_at_a_past_moment_and_for_one_table(month, room):
    plant.variance(month, DAYS[0])
    before = month.book(room).position
    room.accept(listed(room, "id"), **SIGNED)
    assert listed(room, as_of=before) == listed(room, as_of=before, table="cd1") == ["variance"]
    assert listed(room, as_of=before, table="BJ1") == []
    assert listed(room, last=add_days(DAYS[0], -1), as_of=before) == []


def test_a_table_that_retired_with_only_its_opening(set_up):
    room = set_up(house() + '[tables.BJ2]\ngame = "blackjack"\nlog = "none"\nopening_tray = 70\n')
    room.adjust("tray:BJ2", "cage", 70, ref="A1", day=DAYS[0], **SIGNED)
    room.retire("BJ2", **SIGNED)
    room.reverse("adjustment/a1", **SIGNED)
    [row] = (row for row in room.status() if row["kind"] == "impossible-balance")
    assert (row["table"], row["amount"]) == ("BJ2", 70)
    room.accept(row["id"], **SIGNED)
    assert "impossible-balance" not in listed(room)


def test_a_shift_that_sent_nothing_at_a_table_counted_by_shift(set_up):
    shifts = 'timezone = "UTC"\nshifts = { day = "06:00", swing = "14:00", grave = "22:00" }'
    room = set_up(f'[casino]\n{shifts}\n[tables.BJ1]\ngame = "blackjack"\nlog = "none"\n')
    day = "2026-03-01"
    room.book([count(day, "BJ1", 0, 0, 500) | {"shift": "day"}])
    room.book([{"day": day, "table": "BJ1", "shift": "swing", "opened": "no"}])
    [row] = room.status(day=day)
    assert (row["kind"], row["table"]) == ("silent-table", "BJ1")
    assert "the grave shift" in row["detail"]
    room.book([count(day, "BJ1", 0, 0, 200) | {"shift": "grave"}])
    assert listed(room, day=day) == []


def test_a_late_entry_that_puts_a_signed_count_out(month, room):
    month.book(room).close_day(DAYS[1], approved_by="Lee", through=True)
    room.book([slip(at(DAYS[0], 9), "buy-in", "400", "CD1", "P3", ref="B1")])
    room.accept(ids_of(room, "late-entry"), **SIGNED)
    out = [f"late-variance {DAYS[0]} {amount}" for amount in ("400.00", "-400.00")]
    for day in (DAYS[0], DAYS[2]):  # its own, and the one that it is posted on
        assert listed(room, "kind day amount", day=day) == out
    with refused(room, "2 late variances"):
        room.close_day(DAYS[2], approved_by="Lee")
    room.accept(listed(room, "id")[0], **SIGNED)
    assert listed(room, "amount") == ["-400.00"]
    room.reverse("buy-in/b1", **SIGNED)
    assert listed(room) == []


def test_a_late_entry_shows_in_the_next_count_if_its_own_day_had_none(month, room):
    month.counts[DAYS[0]][0]["closer"] = ""
    month.book(room).close_day(DAYS[1], accept_variances=True, through=True, **SIGNED)
    room.book([slip(at(DAYS[0], 9), "fill", "70", "CD1", ref="late")])
    room.accept(ids_of(room, "late-entry"), **SIGNED)
    assert listed(room, "kind day amount") == [f"late-variance {DAYS[1]} -70.00"]


def test_an_entry_for_a_day_that_has_not_begun_is_stray(month, room, tmp_path):
    month.book(room).book([slip(at(add_days(TODAY, 30)), "cash-out", "5", player="P3")])
    assert listed(room) == ["stray-date"]
    assert room.nightly(reports=tmp_path / "reports").exit_code == 1


def test_an_acceptance_can_be_taken_back_until_its_day_closes(month, room):
    plant.variance(month, DAYS[0])
    [name] = listed(month.book(room), "id")
    entry = room.accept(name, **SIGNED).entry
    accepted_at = room.position
    room.reverse(f"acceptance/{name}", reason="the wrong row", approved_by="Lee")
    assert (listed(room, "id"), listed(room, as_of=accepted_at)) == ([name], [])
    assert ("reversal", "-0.75") in columns(room.report("exceptions"), "kind amount")
    room.accept(name, **SIGNED)
    room.close_day(DAYS[0], approved_by="Lee")
    with refused(room, "was signed for with the close"):
        room.reverse(entry, **SIGNED)
    room.verify()


def test_a_missing_slip_that_comes_after_the_close_makes_no_new_gap(month, room):
    plant.slip_gap(month, DAYS[2])
    gap = listed(month.book(room), "id")
    room.close_day(DAYS[3], through=True, accept=gap, **SIGNED)
    room.book([slip(at(DAYS[1], 9), "fill", "1", "BJ1", ref="F3")])
    assert listed(room) == ["late-entry"]
    assert ("slip-gap",) in columns(room.report("exceptions", day=DAYS[2]), "kind")


def test_a_tray_below_zero_is_accepted_once_for_before_and_after_its_close(month, room):
    month.play[DAYS[-1]].append(slip(at(DAYS[-1], 9), "credit", "2500", "CD1", ref="C"))
    month.counts[DAYS[-1]][0]["closer"] = ""
    month.book(room)
    assert listed(room, "kind amount") == ["not-counted -500.00", "impossible-balance -500.00"]
    room.close_day(DAYS[-1], accept=listed(room, "id"), through=True, **SIGNED)
    assert listed(room) == []


def late_fill(room, tmp_path):
    """Small, since a large one would also be an odd count, which the patterns' tests cover."""
    file = tmp_path / "late.csv"
    file.write_text(f"time,table,action,amount,ref\n{at(DAYS[0], 9)},BJ1,fill,80,late\n")
    room.import_files([file])


def test_a_late_file_holds_open_the_day_that_it_was_posted_on(month, room, tmp_path):
    month.book(room).close_day(DAYS[1], approved_by="Lee", through=True)
    late_fill(room, tmp_path)
    shown = [listed(room, "kind day amount", day=day) for day in DAYS[:4]]
    row = f"late-entry {DAYS[0]} 80.00"
    assert shown == [[row], [], [row], []]
    with refused(room, "1 late file"):
        room.close_day(DAYS[2], accept_variances=True, **SIGNED)
    with refused(room, "second person"):
        room.accept(listed(room, "id"), reason="mine")
    accepted = room.accept(listed(room, "id"), **SIGNED)
    room.reverse(accepted.entry, **SIGNED)
    assert listed(room) == ["late-entry"]


def test_a_late_file_is_late_until_its_own_day_is_reopened(month, room, tmp_path):
    month.book(room).close_day(DAYS[1], approved_by="Lee", through=True)
    late_fill(room, tmp_path)
    before = listed(room, "id")
    room.reopen_day(DAYS[1], **SIGNED)
    assert listed(room, "id", day=DAYS[1]) == before
    room.reopen_day(DAYS[0], **SIGNED)
    room.close_day(DAYS[0], approved_by="Lee")
    assert listed(room) == []
    room.verify()


def test_what_two_people_book_for_a_closed_day_is_no_late_file(month, room, tmp_path):
    month.book(room).close_day(DAYS[0], approved_by="Lee")
    room.adjust("over-short:CD1", "cage", 5, ref="A1", day=DAYS[0], **SIGNED)
    room.reverse("fill/f1", **SIGNED)
    late_fill(room, tmp_path)
    room.reverse("fill/late", **SIGNED)
    assert listed(room) == []
