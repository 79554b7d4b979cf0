"""Counts, closed days and prior-period items."""

import pytest

from ledger import Damaged
from tests.support import (
    SIGNED,
    as_json,
    figures,
    hand,
    refused,
    run_sql,
    sign_off,
    slip,
    variances,
)

FIRST, SECOND, THIRD = "2026-03-01", "2026-03-02", "2026-03-03"


def count(day, table, **cells):
    return [{"day": day, "table": table, "opener": "", "closer": "", **cells}]


def close(ledger, *days):
    for day in days:
        sign_off(ledger, day)


def balance(target, account):
    return run_sql(target, f"SELECT SUM(cents) FROM postings WHERE account = '{account}'")[0][0]


def test_closing_posts_over_short_once_and_empties_the_boxes(example, target):
    with refused(example, "1 variance, 1 open finding"):
        example.close_day(FIRST, approved_by="Lee")
    with refused(example, "needs a reason"):
        example.close_day(FIRST, approved_by="Lee", accept_variances=True)
    with refused(example, f"{FIRST} is still open"):
        example.close_day(SECOND, approved_by="Lee")
    close(example, FIRST)
    assert sign_off(example, FIRST).events == 0
    with refused(example, "already closed, by Ana with the approval of Lee"):
        example.close_day(FIRST, approved_by="Kim")
    with refused(example, "has not begun"):
        example.close_day("2126-03-02", approved_by="Lee")
    accounts = ("over-short:CD1", "fee-box:CD1", "drop-box:CD1", "drop-box:DY1", "cage")
    assert [balance(target, each) for each in accounts] == [50, 0, 0, 0, (800 + 4 - 1000) * 100]
    assert figures(example.days(), "status") == {FIRST: "closed", SECOND: "open"}
    assert figures(example.days(only_open=True), "status") == {SECOND: "open"}


@pytest.mark.parametrize("closed", [[], [FIRST], [FIRST, SECOND]])
@pytest.mark.parametrize(
    ("cells", "check"), [({"opener": 2000, "closer": 1990}, "tray"), ({"opener": 1990}, "opener")]
)
def test_one_shortage_shows_on_one_day(ledger, cells, check, closed):
    ledger.book(count(FIRST, "CD1", **cells))
    ledger.book([slip(f"{SECOND} 12:00", "fill", "100", "CD1")])
    ledger.book(count(THIRD, "CD1", opener=2090, closer=2090))
    close(ledger, *closed)
    shown = [variances(ledger, day) for day in (FIRST, SECOND, THIRD)]
    assert shown == [{f"CD1 {check}": "-10.00"}, {}, {}]
    close(ledger, FIRST, SECOND, THIRD)
    assert figures(ledger.balances("tables"), "tray", "over_short")["CD1"] == "2090.00 -10.00"


def test_a_late_slip_shows_on_the_first_open_day_and_clears_the_overage(ledger):
    ledger.book(count(FIRST, "CD1", opener=2000, closer=2500, drop=0, fees=0))
    ledger.book(count(SECOND, "CD1", opener=2500, closer=2500, drop=0, fees=0))
    close(ledger, FIRST)
    signed = as_json(ledger.balances("tables", day=FIRST))
    assert ledger.book([slip(f"{FIRST} 12:00", "fill", "500", "CD1", ref="F9")]).late == 1
    assert as_json(ledger.balances("tables", day=FIRST)) == signed
    columns = ("fills", "tray", "over_short")
    assert (
        figures(ledger.balances("tables", day=SECOND), *columns)["CD1"] == "500.00 2500.00 -500.00"
    )
    assert variances(ledger, SECOND) == {}
    ledger.reverse("fill/F9", **SIGNED)
    assert figures(ledger.balances("tables"), *columns)["CD1"] == "0.00 2500.00 500.00"


def test_a_hand_reversed_after_its_day_closed_leaves_the_next_day_alone(example):
    close(example, FIRST)
    outcome = example.reverse_hand("DY1", 1, FIRST, **SIGNED)
    assert "prior-period item on 2026-03-02" in outcome.summary
    # It put 3.00 in the jackpot, which P5 won later that day.
    assert figures(example.balances("players", day=SECOND), "hands", "won")["P5"] == "-1 -3.00"
    assert figures(example.balances("jackpots", day=FIRST), "paid") == {"DY1": "261.00"}
    assert variances(example, SECOND) == {}
    assert figures(example.balances("tables"), "tray", "over_short")["DY1"] == "5392.00 -25.00"


def test_closing_a_short_jackpot_restates_the_next_derived_award(ledger):
    hit = "jackpot-bet P1 1; ante P1 5; deal P1 [A 2 3]; deal dealer [2 3 4]; bet P1 10; end"
    ledger.book(count(FIRST, "DY1", jackpot=240))
    ledger.book(hand("DY1", 1, f"{SECOND} 20:00", hit))
    close(ledger, FIRST)
    columns = ("paid", "over_short", "balance")
    assert figures(ledger.balances("jackpots"), *columns) == {"DY1": "241.00 -10.00 0.00"}


@pytest.mark.parametrize(
    ("jackpot", "play", "closer"),
    [
        (240, "deal P1 [A 2 3]; deal dealer [2 3 4]; bet P1 10", 4945),
        (240, "deal dealer [A 2 3]; fold P1", 5246),
        (240, "bet P1 10; payout P1 70; jackpot-payout P1 251", 4935),
        (260, "bet P1 10; payout P1 70; jackpot-payout P1 261", 4945),
    ],
)
@pytest.mark.parametrize("counted_on", [SECOND, THIRD])
def test_a_miscounted_jackpot_that_is_then_won_shows_on_one_day(
    ledger, jackpot, play, closer, counted_on
):
    ledger.book(count(FIRST, "DY1", closer=5000, jackpot=jackpot))
    ledger.book(hand("DY1", 1, f"{SECOND} 20:00", f"jackpot-bet P1 1; ante P1 5; {play}; end"))
    ledger.book(count(counted_on, "DY1", closer=closer, jackpot=0))
    for closed in ([], [FIRST], [SECOND, THIRD]):
        close(ledger, *closed)
        shown = [variances(ledger, day) for day in (FIRST, SECOND, THIRD)]
        assert shown == [{"DY1 jackpot": f"{jackpot - 250}.00"}, {}, {}]
        explained = "allows for the restatement" in " ".join(ledger.reconcile(SECOND).report.notes)
        assert explained == (not closed)


def test_a_day_is_not_signed_from_an_edited_count(example, target):
    run_sql(target, "UPDATE counts_versions SET cents = 450 WHERE cell = 'fees'")
    with pytest.raises(Damaged, match="not the one in the log"):
        close(example, FIRST)


def test_ruling_again_exposes_a_day_signed_from_edited_figures(example, target):
    run_sql(target, "UPDATE account_totals SET cents = 400 WHERE account = 'fee-box:CD1'")
    run_sql(target, "DELETE FROM findings_versions")
    example.close_day(FIRST, approved_by="Lee")
    example.rebuild()
    assert [
        (each["what"], each["booked"], each["today"])
        for each in as_json(example.verify(rerule=True).differences)
    ] == [("CD1 fees, expected", "4.00", "4.50"), ("open findings", 0, 1)]


def test_nightly_verifies_a_day_again_before_closing_it(example, target, tmp_path):
    assert example.nightly(reports=tmp_path / "reports").exit_code == 1
    run_sql(target, "UPDATE account_totals SET cents = 400 WHERE account = 'fee-box:CD1'")
    run_sql(target, "DELETE FROM findings_versions")
    night = example.nightly(reports=tmp_path / "reports", close=True, approved_by="Lee")
    assert (night.exit_code, example.reconcile(FIRST).closed) == (3, False)


def test_nightly_leaves_a_day_open_until_a_table_has_reported(ledger, tmp_path):
    ledger.book([slip(f"{FIRST} 12:00", "cash-out", "5", player="P1")])
    night = ledger.nightly(reports=tmp_path / "reports", close=True, approved_by="Lee")
    assert [day.closed for day in night.days] == [False]


def test_a_late_finding_is_signed_for_even_on_a_day_with_no_play(example):
    close(example, FIRST, SECOND)
    example.book(hand("CD1", 5, f"{FIRST} 22:00", "ante P1 5; ante P2 5; fold P1; end"))
    with refused(example, f"{THIRD} is still open"):
        example.close_day("2026-03-04", approved_by="Lee")


def test_a_closed_days_counts_cannot_change(example):
    close(example, FIRST, SECOND)
    with refused(example, "is closed, so its counts can no longer change"):
        example.reverse(f"count/CD1/{FIRST}", **SIGNED)
    signed = as_json(example.reconcile(SECOND).report)
    assert example.book(count(SECOND, "CD1", opener=1, closer=1)).late == 1
    assert as_json(example.reconcile(SECOND).report) == signed


def test_a_late_finding_needs_a_person_on_the_day_it_was_posted(example):
    close(example, FIRST)
    example.book(hand("CD1", 5, f"{FIRST} 22:00", "ante P1 5; ante P2 5; fold P1; end"))
    assert example.reconcile(SECOND).open_findings == 2


def late_variances(ledger):
    listed = ledger.report("exceptions")
    return [str(each["amount"]) for each in listed if each["kind"] == "late-variance"]


@pytest.mark.parametrize(
    ("cells", "out"),
    [
        ({"closer": 1400, "drop": 600, "fees": 1}, []),
        ({"closer": 900, "drop": 200, "fees": 3}, ["-500.00", "-400.00", "2.00"]),
    ],
)
def test_a_count_for_a_closed_day_is_held_to_its_play_on_time_and_late(ledger, cells, out):
    ledger.book([slip(f"{FIRST} 12:00", "buy-in", "100", "CD1", "P1", "B1")])
    close(ledger, FIRST)
    folded = "ante P1 5; fee P1 0.50; ante P2 5; fee P2 0.50; fold P2; end"
    ledger.book(hand("CD1", 1, f"{FIRST} 14:00", folded))
    ledger.book([slip(f"{FIRST} 13:00", "buy-in", "500", "CD1", "P1", "B2")])
    booked = ledger.book(count(FIRST, "CD1", opener=2000, **cells))
    assert (booked.late_variances, late_variances(ledger)) == (len(out), out)
    told = f"the drop count of CD1 for {FIRST} is 200.00, against 600.00 in the books"
    assert (told in booked.notices) == bool(out)
    close(ledger, SECOND)
    ledger.book([slip(f"{FIRST} 15:00", "buy-in", "7", "CD1", "P1", "B3")])
    assert late_variances(ledger) == out


def test_nightly_calls_a_person_to_a_short_count_for_a_closed_day(ledger, tmp_path):
    close(ledger, FIRST)
    (inbox := tmp_path / "inbox").mkdir()
    (inbox / "counts.csv").write_text(f"day,table,opener,closer\n{FIRST},CD1,2000,1900\n")
    night = ledger.nightly(inbox, tmp_path / "reports", settle=0)
    assert (night.exit_code, night.files[0].booked.late_variances) == (1, 1)


def test_a_close_names_the_empty_days_that_it_seals_and_cannot_be_reversed(ledger):
    close(ledger, FIRST)
    [warning] = sign_off(ledger, THIRD).warnings
    assert f"also closes {SECOND}," in warning
    with refused(ledger, "a close cannot be undone"):
        ledger.reverse(f"close/{THIRD}", **SIGNED)


def test_a_tables_events_include_its_part_of_a_close(example):
    close(example, FIRST)
    rows = [each for each in example.events(table="CD1") if each["entry"] == f"close/{FIRST}"]
    moved = [(each["type"], str(each["amount"])) for each in rows if each["amount"]]
    assert moved == [("OverShortPosted", "-0.50"), ("BoxEmptied", "500.00"), ("BoxEmptied", "4.00")]
