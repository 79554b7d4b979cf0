"""An adjustment that puts a mispaid hand right, and slips that were spoiled."""

from tests.support import ON_BOTH, SIGNED, figures, hand, refused, slip

NEXT = {"day": "2026-03-02", **SIGNED}


@ON_BOTH
def test_it_counts_as_play_and_resolves_the_finding(example):
    [finding] = (row["id"] for row in example.findings())
    win = example.balances("tables", table="DY1").totals["win"]
    for accounts, cause in (
        (("tray:DY1", "player:P1", 10), "by 10.00 in all, from the player to the tray"),
        (("player:P1", "tray:DY1", 11), "by 10.00 in all"),
        (("player:P5", "tray:DY1", 10), "between tray:DY1 and player:P1"),
        (("player:P1", "cage", 10), "between tray:DY1 and player:P1"),
    ):
        with refused(example, cause):
            example.adjust(*accounts, ref="A", finding=finding, **NEXT)
    part = example.adjust("player:P1", "tray:DY1", 4, ref="A1", finding=finding, **NEXT)
    assert "still 6.00 out" in part.summary
    for events in (4, 0):
        rest = example.adjust("player:P1", "tray:DY1", 6, ref="A2", finding=finding, **NEXT)
        assert rest.events == events
    totals = example.balances("tables", table="DY1").totals
    assert (totals["win"], totals["adjustments"]) == (win + 10, 0)
    assert "Expenses:Adjustments" not in figures(example.report("trial-balance"))
    assert figures(example.findings(), "status") == {finding: "resolved"}
    example.reverse("adjustment/a2", **SIGNED)
    assert figures(example.findings(), "status") == {finding: "open"}


def test_a_charge_is_made_good_by_what_was_missed_and_outlives_its_hand(ledger):
    ledger.book(hand("DY1", 1, "2026-03-01 20:00", "ante P1 5; fold P1; end"))
    [finding] = (row["id"] for row in ledger.findings(kind="wrong-jackpot-bet"))
    for accounts in (("tray:DY1", "player:P1", 1), ("player:P1", "tray:DY1", 500)):
        with refused(ledger, "by 1.00 in all, from the player to the tray"):
            ledger.adjust(*accounts, ref="A", finding=finding, **NEXT)
    ledger.adjust("player:P1", "tray:DY1", 1, ref="A", finding=finding, **NEXT)
    [warning] = ledger.reverse("hand/dy1/2026-03-01/1", **SIGNED).warnings
    assert warning.startswith("adjustment/a made this hand good, and still stands")


@ON_BOTH
def test_a_void_slip_needs_its_number_and_is_an_exception(ledger):
    with refused(ledger, "ref"):
        ledger.book([slip("2026-03-01 20:00", "void-slip", "", "CD1")])
    rows = [
        slip("2026-03-01 20:00", "void-slip", "", table, ref=ref)
        for table, ref in (("CD1", 8), ("", 9))
    ]
    assert (ledger.book(rows).slips, ledger.book(rows).duplicates) == (2, 2)
    assert [row["detail"] for row in ledger.report("exceptions")] == ["void-slip 8", "void-slip 9"]
    assert len(ledger.reconcile("2026-03-01").report) == 0
