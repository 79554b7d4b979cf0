"""Late hands, reversals, adjustments, resolutions and retirements, on the example casino."""

from decimal import Decimal

import pytest

from tests.support import (
    EXAMPLE,
    SIGNED,
    as_json,
    figures,
    hand,
    refused,
    sign_off,
    slip,
    variances,
)

DAY = "2026-03-01"
FOLDED = "jackpot-bet P9 1; ante P9 5; fold P9; end"


@pytest.fixture
def target(tmp_path):
    """SQLite alone. The tests of requests run these commands' queries on both databases."""
    return str(tmp_path / "ledger.db")


def open_findings(ledger):
    rows = ledger.findings(statuses=["open"])
    return [
        (each["hand"], each["kind"], str(each["expected"]), str(each["actual"])) for each in rows
    ]


def test_a_late_hand_raises_a_later_derived_award(example):
    result = example.book(hand("DY1", "x", f"{DAY} 22:00", FOLDED))
    assert result.restated == 1
    assert figures(example.balances("jackpots"), "paid", "balance") == {"DY1": "262.00 3.00"}
    assert figures(example.balances("players"), "won")["P5"] == "602.00"


def test_a_logged_award_stands_while_its_finding_and_the_trays_share_are_restated(ledger):
    won = "jackpot-bet P1 1; ante P1 5; bet P1 10; payout P1 70; jackpot-payout P1 252; end"
    ledger.book(hand("DY1", 2, f"{DAY} 21:00", won))
    assert open_findings(ledger) == [("2", "wrong-jackpot-payout", "251.00", "252.00")]
    assert figures(ledger.balances("tables"), "win")["DY1"] == "-56.00"

    ledger.book(hand("DY1", 1, f"{DAY} 20:00", FOLDED))
    assert open_findings(ledger) == []
    assert figures(ledger.balances("tables"), "win")["DY1"] == "-50.00"
    assert figures(ledger.balances("jackpots"), "paid", "balance") == {"DY1": "252.00 0.00"}
    assert [each["status"] for each in ledger.findings(statuses=["withdrawn"])] == ["withdrawn"]

    ledger.reverse_hand("dy1", "01", DAY, **SIGNED)
    assert open_findings(ledger) == [("2", "wrong-jackpot-payout", "251.00", "252.00")]
    assert figures(ledger.balances("players"), "won") == {"P1": "322.00"}


def test_a_retried_resolution_does_not_sign_for_restated_figures(ledger):
    won = "jackpot-bet P1 1; ante P1 5; bet P1 10; payout P1 70; jackpot-payout P1 300; end"
    ledger.book(hand("DY1", 2, f"{DAY} 21:00", won))
    [finding] = ledger.findings(hand=2, statuses="open")
    ledger.resolve(finding["id"], reason="seen", approved_by="Lee")
    ledger.book(hand("DY1", 1, f"{DAY} 20:00", FOLDED))
    assert ledger.resolve(finding["id"], reason="seen", approved_by="Lee").events == 0
    assert open_findings(ledger) == [("2", "wrong-jackpot-payout", "252.00", "300.00")]
    assert ledger.resolve(finding["id"], reason="seen again", approved_by="Lee").events


def test_a_rebooked_entry_is_reversed_again_for_the_same_reason(example):
    for _ in range(2):
        example.import_files(EXAMPLE / "play.csv", rebook=True, **SIGNED)
        assert example.reverse("fill/F1", **SIGNED).events


def test_an_adjustment_may_overdraw_a_tray_with_a_warning_but_not_be_in_the_future(example):
    outcome = example.adjust("tray:CD1", "cage", Decimal("2E+3"), ref=8, **SIGNED)
    assert "now stands at -500.00" in outcome.warnings[0]
    with refused(example, "2162-03-01 has not begun"):
        example.adjust("cage", "tray:CD1", Decimal("12.500"), ref=9, day="2162-03-01", **SIGNED)


def test_gaps_follow_the_hands_that_stand(ledger):
    def play(*numbers):
        for number in numbers:
            ledger.book(hand("DY1", number, f"{DAY} 20:{number:02}", FOLDED))
        return [(row[2], row[3]) for row in open_findings(ledger)]

    assert play(5, 9) == [("6", "9")]
    assert play(6) == [("7", "9")]
    assert play(8, 1) == [("2", "5"), ("7", "8")]
    ledger.reverse_hand("DY1", 1, DAY, **SIGNED)
    ledger.reverse_hand("DY1", 6, DAY, **SIGNED)
    assert play(7) == []


def test_a_mistyped_buy_in_is_reversed_and_corrected_and_stays_so(example):
    right = slip(f"{DAY} 19:55:30", "buy-in", "10", "CD1", "P2", "B2")
    with refused(example, "amount is 10.00 here and was 100.00 at play.csv, line 3"):
        example.book([right])
    assert example.reverse(" Buy-In/B2", **SIGNED).events
    assert example.reverse("buy-in/b2", **SIGNED).events == 0
    assert example.book([right]).slips == 1
    assert example.reverse("buy-in/b2", **SIGNED).events == 0  # a retry spares the corrected one
    assert example.import_files(EXAMPLE / "play.csv").events == 0
    assert figures(example.balances("players"), "buy_ins")["P2"] == "10.00"
    with refused(example, "already booked with other content"):
        example.import_files(EXAMPLE / "play.csv", rebook=True, **SIGNED)
    assert example.reverse("buy-in/b2", reason="no buy-in at all", approved_by="Lee").events
    assert figures(example.balances("tables"), "drop", "tray")["CD1"] == "400.00 1600.00"


def test_a_count_is_filled_in_by_later_sheets_and_changed_only_by_reversal(ledger):
    def count(**cells):
        return ledger.book([{"day": DAY, "table": "CD1", "opener": "", "closer": "", **cells}])

    assert count(opener=2000).counts == count(closer=1990).counts == 1
    assert count(opener=2000, closer=1990).duplicates == 1
    assert variances(ledger, DAY) == {"CD1 tray": "-10.00"}
    with refused(ledger, "closer is 2000.00 here and was 1990.00"):
        count(closer=2000)
    ledger.reverse(f"count/CD1/{DAY}", **SIGNED)
    assert count(opener=2000, closer=1990).events == 0
    assert count(opener=2000, drop=0).counts == count(opener=2000, closer=2000).counts == 1
    assert count(closer=1990).duplicates == 1
    assert variances(ledger, DAY) == {}


def test_a_seed_joins_the_jackpot_at_its_own_time_and_books_once(example):
    seed = {"ref": "S1", "at": f"{DAY} 22:00", **SIGNED}
    assert example.adjust("cage", "jackpot:dy1", "100", **seed).restated == 1
    assert example.adjust("CAGE", "jackpot:DY1", "100.00", **seed).events == 0
    with refused(example, "adjustment/s1 is already booked"):
        example.adjust("cage", "jackpot:DY1", "101", **seed)
    columns = ("paid", "adjustments", "balance")
    assert figures(example.balances("jackpots"), *columns) == {"DY1": "361.00 100.00 3.00"}
    example.reverse("adjustment/S1", **SIGNED)
    assert example.adjust("cage", "jackpot:DY1", "100", **seed).events == 0
    assert figures(example.balances("jackpots"), *columns) == {"DY1": "261.00 0.00 3.00"}


def test_a_repaid_overpayment_reaches_the_player_and_the_trays_check(example):
    example.adjust("player:p1", "tray:DY1", 10, ref="A1", day="2026-03-02", **SIGNED)
    assert figures(example.balances("players"), "net", "balance")["P1"] == "141.50 331.50"
    assert variances(example, "2026-03-02") == {"DY1 tray": "-10.00"}


@pytest.mark.parametrize(
    ("giver", "taker", "amount", "cause"),
    [
        ("cage", "cage", "5", "both accounts are cage"),
        ("cage", "trey:CD1", "5", "did you mean tray?"),
        ("cage", "tray:CD01", "5", "did you mean CD1?"),
        ("cage", "jackpot:CD1", "5", "table CD1 has no jackpot"),
        ("player:P77", "cage", "5", "no player P77"),
        ("jackpot:DY1", "cage", "3.01", "held only 3.00"),
        ("cage", "tray:CD1", "0", "the amount is 0"),
        ("cage", "tray:CD1", "-5", "not an amount"),
        ("cage", "tray:CD1", "1.005", "not an amount"),
    ],
)
def test_refused_adjustments(example, giver, taker, amount, cause):
    with refused(example, cause):
        example.adjust(giver, taker, amount, ref="A1", **SIGNED)


@pytest.mark.parametrize(
    ("entry", "reason", "approver", "cause"),
    [
        ("buy-in/B1", "typo", " ana ", "Ana cannot approve their own work"),
        ("buy-in/B1", " ", "Lee", "reason is empty"),
        ("buy-in/B1", "typo", "", "approved_by is empty"),
        ("buy-in/B1", "a\0b", "Lee", "not text"),
        ("buy-in/B99", "typo", "Lee", "there is no entry buy-in/B99"),
        ("table/cd1", "typo", "Lee", "that can be reversed"),
    ],
)
def test_refused_reversals(example, entry, reason, approver, cause):
    with refused(example, cause):
        example.reverse(entry, reason=reason, approved_by=approver)


def test_findings_resolve_by_id_or_filter_once(example):
    example.book(hand("CD1", 5, f"{DAY} 22:00", "ante P1 5; ante P2 5; fold P1; end"))
    assert example.resolve_matching(
        kind="wrong-fee", player="p1", reason="waived", approved_by="Lee"
    ).events
    assert [row[1] for row in open_findings(example)] == ["wrong-fee", "wrong-payout"]
    ids = [row["id"].lower() for row in example.findings()]
    with refused(example, "there is no finding F0"):
        example.resolve([*ids, "F0"], reason="seen", approved_by="Lee")
    assert example.resolve(ids, reason="seen", approved_by="Lee").summary == "Resolved 2 findings."
    assert example.resolve(ids, reason="seen", approved_by="Lee").events == 0
    assert {(each["status"], each["resolved_by"]) for each in example.findings()} == {
        ("resolved", "Ana")
    }


def test_a_table_retires_once_empty_and_then_takes_no_play(example):
    with refused(example, "jackpot:DY1 still holds 3.00"):
        example.retire("DY1", **SIGNED)
    for ref, account, amount in (("R1", "jackpot:DY1", 3), ("R2", "tray:DY1", 5392)):
        example.adjust(account, "cage", amount, ref=ref, day="2026-03-03", **SIGNED)
    assert example.retire("DY1", **SIGNED).events
    assert example.retire("DY1", **SIGNED).events == 0
    assert example.adjust(account, "cage", amount, ref=ref, day="2026-03-03", **SIGNED).events == 0
    later = hand("DY1", 1, "2026-03-04 20:00", FOLDED)
    with refused(example, "table DY1 was retired on 2026-03-03"):
        example.book(later)
    example.reverse("retirement/DY1", **SIGNED)
    assert example.book(later).hands == 1


def test_a_corrected_count_stays_legible(example):
    example.reverse("count/cd1/2026-03-01", **SIGNED)
    cells = {"opener": 2000, "closer": 1500, "drop": 500, "fees": "4.50"}
    example.book([{"day": "2026-03-01", "table": "CD1", **cells}])
    [change] = as_json(example.changes(212))
    assert [*change.values()][:6] == ["counts", "CD1 2026-03-01", "fees", "4.00", "4.50", "0.50"]
    assert change["bookings"] == 2
    [reversal] = (each for each in example.report("exceptions") if each["kind"] == "reversal")
    assert "(opener 2,000.00, closer 1,500.00, drop 500.00, fees 4.00)" in reversal["detail"]


def test_a_jackpot_left_below_nothing_is_pointed_out(example):
    example.adjust("jackpot:DY1", "cage", 3, ref="X", day="2026-03-02", **SIGNED)
    [warning] = example.reverse_hand("DY1", 2, "2026-03-02", **SIGNED).warnings
    assert "jackpot:DY1 now stands at -3.00" in warning


def test_one_person_cannot_undo_a_reversal(example):
    example.reverse("buy-in/b2", **SIGNED)
    assert example.import_files(EXAMPLE / "play.csv", rebook=True, dry_run=True).slips == 1
    with refused(example, "takes a second person"):
        example.import_files(EXAMPLE / "play.csv", rebook=True)


def test_a_repeat_that_leaves_a_correction_standing_warns(example):
    example.reverse("buy-in/b2", **SIGNED)
    example.book([slip("2026-03-01 19:51", "buy-in", "150", "CD1", "P2", "B2")])
    repeated = example.reverse("buy-in/b2", **SIGNED)
    assert (repeated.events, "give a new reason" in repeated.warnings[0]) == (0, True)


def test_a_win_that_shrank_before_its_form_was_filed_needs_none_in_any_period(ledger):
    def forms(**period):
        return [row["detail"] for row in ledger.status(**period) if row["kind"] == "worklist"]

    won = "jackpot-bet {0} 1; ante {0} 5; deal {0} [A 2 3]; deal dealer [2 4 5]; bet {0} 10; end"
    ledger.adjust("cage", "jackpot:DY1", 1000, ref="seed", day="2026-02-28", **SIGNED)
    ledger.book(hand("DY1", 2, f"{DAY} 21:00", won.format("P1")))
    assert len(forms()) == 1
    sign_off(ledger, DAY)
    ledger.book(hand("DY1", 1, f"{DAY} 20:00", won.format("P2")))
    [form] = forms()
    assert ("P2" in form, forms(day="2026-03-02"), forms(first=DAY)) == (True, [form], [form])
    assert forms(day=DAY) == [form]
