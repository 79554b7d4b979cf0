"""What skips closed history gives the same answers as a search of all of it."""

import shutil
from datetime import timedelta

import pytest

from benchmarks.room import SIGNED, answer, change_house, newcomer
from domain.calendar import Period
from projections.facts.days.closed_days import days_to_search
from projections.models import stored_tables
from tests.history.conftest import LONG_AGO, YESTERDAY

TENTH = LONG_AGO.replace(day=10)  # a newcomer bought 10,500 of chips, and the form was filed
EVER = "2000-01-01"  # a period with a first day is searched whole


def slip(action, player, amount, ref, day=TENTH):
    about = {"action": action, "player": player, "amount": amount, "ref": ref}
    return {"time": f"{day} 15:00:00", **about}


def entry_of(ledger, kind, index=0):
    entries = [row["entry"] for row in ledger.entries(kind=kind, last=LONG_AGO)]
    return entries[index]


def late_cash(ledger):
    ledger.book([slip("buy-in", "Zed", 11_000, "Z1")])


def merge(ledger):
    ledger.merge_players(newcomer(TENTH), "Nia", is_new=True, **SIGNED)
    ledger.merge_players("P1", "Nia", **SIGNED)
    ledger.book([slip("buy-in", "P1", 5, "Z1")])


def late_marker(ledger):
    ledger.book([slip("marker", "B1", 5_200, "Z1")])


def late_withdrawal(ledger):
    ledger.book([slip("front-money-out", "Fay", 70, "Z1")])


def reversed_marker(ledger):
    ledger.reverse(entry_of(ledger, "marker", 3), **SIGNED)


def reversed_filing(ledger):
    filings = [row["entry"] for row in ledger.entries(kind="filing")]
    for entry in filings:
        ledger.reverse(entry, **SIGNED)


def old_rows(ledger, **period):
    rows = (row for row in ledger.status(**period) if row["day"] <= str(LONG_AGO))
    return [(row["id"], row["kind"], row["detail"]) for row in rows]


def close_yesterday(ledger):
    """Answers only what holds that day open."""
    answer(ledger, YESTERDAY, first=YESTERDAY)
    ledger.close_day(YESTERDAY, approved_by="Lee")


@pytest.mark.parametrize(
    ("change", "told"),
    [
        (late_cash, "currency report for Zed, 11,000.00 in"),
        (merge, "currency report for Nia, 10,505.00 in"),
        (reversed_marker, "which is not their marker"),
        (reversed_filing, "payout record for"),
    ],
)
def test_an_old_row_is_listed_until_it_is_answered(closed, change, told):
    assert old_rows(closed) == []
    change(closed)
    for step in (close_yesterday, lambda ledger: answer(ledger, LONG_AGO)):
        assert old_rows(closed) == old_rows(closed, first=EVER)
        assert any(told in detail for *_, detail in old_rows(closed))
        step(closed)
    assert old_rows(closed) == old_rows(closed, first=EVER) == []


@pytest.mark.parametrize("change", [late_marker, late_withdrawal])
def test_a_late_slip_is_judged_by_the_balance_on_its_own_day(closed, change):
    change(closed)
    [row, *_] = (row for row in closed.status(day=YESTERDAY) if row["kind"] == "impossible-balance")
    assert row["amount"] in ({200, 700} if change is late_marker else {70})
    assert list(closed.status()) == list(closed.status(first=EVER))


def test_a_merge_alone_reaches_a_closed_day(closed):
    closed.book([slip("buy-in", "Zed", 6_000, "Z1"), slip("buy-in", "Ozzy", 6_000, "Z2")])
    close_yesterday(closed)
    assert old_rows(closed) == []
    closed.merge_players("Zed", "Ozzy", **SIGNED)
    [(_, kind, detail)] = old_rows(closed)
    assert (kind, "Ozzy, 12,000.00 in" in detail) == ("worklist", True)


def test_a_close_carries_only_the_days_that_have_rows(closed):
    late_cash(closed)
    close_yesterday(closed)
    with closed._session.books() as books:
        assert days_to_search(books, Period()) == [Period.of(TENTH), Period(str(YESTERDAY))]


def test_a_reopening_brings_back_the_earlier_closes_rows(closed):
    late_cash(closed)
    close_yesterday(closed)
    closed.reopen_day(YESTERDAY - timedelta(3), **SIGNED)
    assert old_rows(closed) == old_rows(closed, first=EVER) != []


def test_the_cage_over_all_history_is_the_sum_of_its_days(closed):
    late_cash(closed)
    close_yesterday(closed)
    days = closed.report("cage", per="day")
    own = ("cage", "holding", "opening", "expected", "counted", "closing", "increases", "decreases")
    for row in closed.report("cage"):
        of_row = [day for day in days if all(day[key] == row[key] for key in ("cage", "holding"))]
        for name in (row.keys() & of_row[0].keys()) - set(own):
            assert row[name] == sum(day[name] or 0 for day in of_row), name
        assert (row["opening"], row["closing"]) == (of_row[0]["opening"], of_row[-1]["closing"])


def test_outstanding_markers_are_those_of_the_whole_history(closed):
    late_marker(closed)
    whole = [row for row in closed.report("markers", settled=True) if row["outstanding"]]
    assert list(closed.report("markers")) == whole != []


def test_verify_leaves_out_no_row_that_a_new_booking_changed(closed):
    starts = [closed.position]
    for change in (late_cash, reversed_marker, close_yesterday):
        change(closed)
        starts.append(closed.position)
    closed.reverse_hand("DY2", 1, LONG_AGO.replace(day=14), **SIGNED)
    starts.append(closed.position)
    closed.reopen_day(YESTERDAY - timedelta(3), **SIGNED)
    with closed._session.books() as books:
        for table in (table for table in stored_tables() if table.near != "1 = 1"):
            changed = table.touched.removeprefix(f"{table.near} AND ")
            missed = f"SELECT * FROM {table.stored_as} WHERE {changed} AND NOT ({table.near})"
            for after in starts:
                assert closed._session.db.rows(missed.format(after=after)) == [], table.name
        assert books.position > starts[-1]


def test_a_merged_ids_credit_limit_reaches_the_persons_older_markers(closed):
    closed.book([slip("marker", "Zed", 9_000, "Z1")])
    answer(closed, YESTERDAY)
    closed.close_day(YESTERDAY, approved_by="Lee")
    closed.merge_players("B1", "Zed", **SIGNED)
    assert list(closed.status()) == list(closed.status(first=EVER))
    assert any("over a limit" in row["detail"] for row in closed.status())


@pytest.mark.parametrize(
    ("old", "new", "has_form"),
    [
        ("jackpot_record = 25", "jackpot_record = 0\ncurrency_report = 100", False),
        ("B1 = ", "B1 = 1 #", False),
        ("[credit]", "[tables.BJ2]\ngame = 'blackjack'\nlog = 'none'\n[credit]", False),
        ("[controls]", "[controls]\nw2g_minimum = 5000\nw2g_minimum_before_2026 = 5000", False),
        ("[controls]", "[controls]\nw2g_minimum = 1\nw2g_multiple = 1", True),
    ],
)
def test_only_a_lower_w2g_threshold_reaches_closed_days(
    closed, young_room, tmp_path, old, new, has_form
):
    shutil.copy(young_room / "house.toml", tmp_path)
    change_house(closed, tmp_path, old, new)
    assert list(closed.status()) == list(closed.status(first=EVER))
    assert any("W-2G" in row["detail"] for row in closed.status()) == has_form


def test_merged_debtors_owe_what_their_whole_histories_come_to(closed):
    closed.book([slip("marker", "B1", 300, "Z1"), slip("marker", "Zed", 700, "Z2")])
    closed.book([slip("marker-payment", "B2", 300, "Z3", YESTERDAY)])
    for player, into in (("B1", "B2"), ("Zed", "B3"), ("B3", "B4")):
        closed.merge_players(player, into, **SIGNED)
    for day in (LONG_AGO, YESTERDAY - timedelta(9), YESTERDAY):
        whole = closed.report("markers", settled=True, day=day)
        assert list(closed.report("markers", day=day)) == [r for r in whole if r["outstanding"]]
    assert "B4" in {row["player"] for row in closed.report("markers")}


def test_past_totals_are_those_of_a_replay_across_the_years(closed):
    session, tables = closed._session, [t for t in stored_tables() if "grain" in t.columns]
    for moment in (closed.position // 4, closed.position * 3 // 4):
        found = []
        for source in (session, session._replace(replays=True)):
            with source.books(moment) as books:
                found.append([sorted(t.select(books.as_logged, "grain <> 'part'")) for t in tables])
        assert found[0] == found[1]
