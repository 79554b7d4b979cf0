"""Markers: who owes what at any date, limits, and write-offs."""

from decimal import Decimal

import pytest

from tests.projections.reports.cage.helpers import (
    HOUSE,
    NO_CAGE,
    cage,
    cage_count,
    close,
    day,
    problems,
    slip,
    trial,
)
from tests.support import ON_BOTH, SIGNED, refused


def owed(ledger, **scope):
    return {row["ref"]: row["outstanding"] for row in ledger.report("markers", **scope)}


def flags(ledger, **scope):
    return [
        (row["kind"], row["amount"])
        for row in ledger.report("exceptions", **scope)
        if row["kind"] in ("overpaid", "over-limit")
    ]


@pytest.fixture
def lent(set_up):
    ledger = set_up(HOUSE)
    ledger.book(
        [
            slip(
                3, "marker-payment", 1200, "ana"
            ),  # before the markers that it pays, and in lower case
            slip(2, "marker", 500, "Ana", ref="M2"),
            slip(1, "marker", 1000, "Ana", ref="M1", table="CD1"),
        ]
    )
    return ledger


def test_a_payment_pays_the_oldest_first(lent):
    assert owed(lent, day=day(2)) == {"M1": 1000, "M2": 500}
    assert owed(lent) == {"M2": 300}
    assert owed(lent, settled=True) == {"M1": 0, "M2": 300}
    assert owed(lent, as_of=lent.position - 2) == {None: -700}
    [player] = lent.balances("players")
    assert (player["markers"], player["buy_ins"], player["balance"]) == (1500, 0, 1500)
    assert [row["balance"] for row in lent.report("statement", player="Ana")] == [
        0,
        1000,
        1500,
        1500,
    ]
    assert trial(lent)["Assets:Receivables"] == 300
    assert not [name for name in trial(lent) if name.startswith("Expenses")]


def test_markers_are_aged_at_the_periods_end(lent):
    report = lent.report("markers", last="2026-04-02")
    assert [(row["days"], row["age"]) for row in report] == [(31, "31-60")]
    assert "31-60 days 300.00" in report.notes[0]


def test_a_payment_keeps_the_marker_that_it_names(lent):
    lent.book([slip(2, "marker-payment", 100, "Ana", "13:00:00", pays="M2")])
    assert owed(lent, day=day(2)) == {"M1": 1000, "M2": 400}


@ON_BOTH
def test_a_write_off_is_bad_debt_and_can_be_retried_and_reversed(lent, cli):
    ran = cli("write-off", "m2", "--day", day(4), "--reason", "gone", "--approved-by", "Lee")
    assert (ran.code, "Wrote off 300.00" in ran.out) == (0, True)
    assert lent.write_off("M2", **SIGNED).events == 0
    assert (owed(lent), owed(lent, day=day(3))) == ({}, {"M2": 300})
    assert (trial(lent)["Expenses:BadDebt"], cage(lent, "expected")["markers"]) == (300, 0)
    assert [(row["kind"], row["amount"]) for row in lent.report("exceptions", day=day(4))] == [
        ("write-off", 300)
    ]

    lent.reverse("write-off/M2", **SIGNED)
    assert lent.write_off("M2", reason="gone", approved_by="Lee").events == 0
    assert (owed(lent), "Expenses:BadDebt" in trial(lent)) == ({"M2": 300}, False)
    with refused(lent, "paid in full"):
        lent.write_off("M1", **SIGNED)


def test_a_reversal_after_the_close_leaves_the_closed_days_alone(lent):
    close(lent, day(1), day(2), day(3))
    outcome = lent.reverse("marker/M2", **SIGNED)
    assert "200.00 more than was owed" in " ".join(outcome.warnings)
    assert (owed(lent, day=day(3)), owed(lent, day=day(4))) == ({"M2": 300}, {None: -200})
    assert trial(lent)["Assets:Receivables"] == -200


def test_a_mislaid_marker_is_short_and_still_owed(set_up):
    ledger = set_up(HOUSE)
    ledger.book([slip(1, "marker", 500, "Ana", ref="M1")])
    ledger.book([cage_count(1, 20000, 49500, markers=0)])
    assert problems(ledger, day(1)) == [(day(1), None, "cage", "markers", "-500.00")]
    close(ledger, day(1))
    books = trial(ledger)
    assert (books["Assets:Receivables"], books["Expenses:OverShort:Cage"]) == (500, 500)


def test_a_closed_day_keeps_the_limits_that_it_was_closed_under(set_up):
    cents, excess = "400.01", "0.01"
    ledger = set_up(f"{NO_CAGE}[credit]\nANA = 1000")
    markers = [slip(1, "marker", 600, "Ana", ref="1"), slip(2, "marker", cents, "Ana", ref="2")]
    payment = [slip(1, "marker", 400, "Bo", ref="3"), slip(2, "marker-payment", cents, "Bo")]
    result = ledger.book(markers + payment)
    due = [(kind, Decimal(excess)) for kind in ("over-limit", "overpaid")]
    assert (result.slips, len(result.notices), sorted(flags(ledger))) == (4, len(due), due)
    assert {row["flag"] for row in ledger.report("markers")} == ({kind for kind, _ in due})

    close(ledger, day(1), day(2))
    set_up(f"{NO_CAGE}[credit]\nANA = 1")
    assert sorted(flags(ledger, month="2026-03")) == due


def test_a_write_off_across_a_merge_stays_with_its_marker(lent):
    lent.book([slip(4, "marker", 70, "Bo", ref="M3")])
    merge = lent.merge_players("Bo", "Ana", **SIGNED)
    lent.write_off("M3", **SIGNED)
    lent.reverse(merge.entry, **SIGNED)
    assert owed(lent) == {"M2": 300}


def test_changes_events_and_stories_know_the_cage(lent, cli):
    before = lent.position
    lent.book([cage_count(1, 20000, 50000, markers=1000)])
    lent.write_off("M2", **SIGNED)
    changed = {(row["subject"], row["figure"]): row["after"] for row in lent.changes(before)}
    assert changed[f"cage {day(1)}", "cash"] == 20000
    assert "CageCounted" in cli("events", "--table", "cage").out
    told = {
        "marker/m1": "1,000.00",
        "write-off/m2": "300.00",
        f"count/cage/{day(1)}": "chips=50000.00",
    }
    assert [amount in cli("show", entry).out for entry, amount in told.items()] == [True] * 3
