"""A closed day keeps what it was signed with, and shows later changes as such."""

import pytest

from tests.projections.reports.casino import columns, count, dynamite, lost, paid, walkover
from tests.projections.status.month import DAYS, at, house, overpaid_hand
from tests.support import SIGNED, figures, sign_off

DAY, NEXT = "2026-03-01", "2026-03-02"


def close(room, day=DAY):
    sign_off(room, day)


@pytest.fixture
def closed(room):
    room.book([*overpaid_hand(1, f"{DAY} 20:00"), *overpaid_hand(2, f"{DAY} 21:00", "Eve")])
    close(room)
    return room


def test_a_reversal_erases_nothing_that_was_signed(closed):
    closed.reverse_hand("CD1", 1, DAY, **SIGNED)
    closed.resolve_matching(dealer="eve", **SIGNED)
    closed.book(overpaid_hand(3, f"{DAY} 22:00", "Flo"))
    assert columns(closed.findings(day=DAY), "dealer cost status at_close since_close") == [
        ("Dee", "10.00", "withdrawn", "open", f"withdrawn on {NEXT}"),
        ("Eve", "10.00", "resolved", "open", f"resolved on {NEXT}"),
        ("Flo", "10.00", "open", None, f"raised on {NEXT}"),
    ]
    assert columns(closed.findings(day=DAY, statuses="open"), "dealer") == [("Flo",)]
    assert columns(closed.days(day=DAY), "open_findings open_now") == [(2, 1)]
    names = "hands", "mistakes", "overpaid", "later_hands", "later_mistakes", "later_cost"
    assert figures(closed.dealers(day=DAY), *names) == {
        "Dee": "1 1 10.00 -1 -1 -10.00",
        "Eve": "1 1 10.00 0 0 0.00",
        "Flo": "0 0 0.00 1 1 10.00",
    }
    assert closed.audit_page(day=DAY).findings.total == 3


def test_a_day_that_is_closed_again_keeps_its_second_signing(closed):
    closed.reverse_hand("CD1", 1, DAY, **SIGNED)
    closed.resolve_matching(dealer="eve", **SIGNED)
    closed.reopen_day(DAY, **SIGNED)
    for _ in range(2):
        found = columns(closed.findings(day=DAY), "dealer status since_close")
        assert found == [("Eve", "resolved", None)]
        assert figures(closed.dealers(day=DAY), "hands", "later_hands") == {"Eve": "1 0"}
        close(closed)


def test_a_restated_finding_keeps_its_signed_figures(room):
    room.book(paid(2, f"{DAY} 21:00", 750))
    close(room)
    room.book(lost(1, f"{DAY} 20:00"))
    kind = {"kind": "wrong-jackpot-payout"}
    [(expected, later)] = columns(room.findings(day=DAY, **kind), "expected since_close")
    assert (expected, later.startswith(f"restated on {NEXT}")) == ("701.00", True)
    assert columns(room.findings(day=NEXT, **kind), "expected") == [("702.00",)]


def test_the_page_gives_one_figure_for_an_award(room):
    room.book([*lost(1, f"{DAY} 20:00"), *dynamite(2, f"{DAY} 21:00")])
    close(room)
    signed = room.audit_page(day=DAY)
    room.reverse_hand("DY1", 1, DAY, **SIGNED)
    page = room.audit_page(day=DAY)
    assert columns(page.jackpots, "paid") == columns(page.jackpots_paid, "amount") == [("702.00",)]
    assert page.jackpot_histories == signed.jackpot_histories
    assert "from 702.00 to 701.00" in page.jackpots_paid.notes[0]


def test_findings_by_cost(closed):
    assert [len(closed.findings(min_cost=least)) for least in ("10", "10.01")] == [2, 0]


def test_a_dealer_bears_only_the_shifts_that_they_worked(set_up):
    day = DAYS[0]
    shifts = f'shifts = {{ early = "{at(day, -30)[11:16]}", late = "{at(day, 90)[11:16]}" }}'
    room = set_up(house().replace("[controls]", f"{shifts}\n[controls]"))
    for number, (minutes, dealer) in enumerate([(0, "Dee"), (100, "Eve"), (110, "Flo")], start=1):
        room.book(row | {"dealer": dealer} for row in walkover(number, at(day, minutes)))
    room.book(
        [
            count(day, "CD1", 1990, 1990, 0, 1) | {"shift": "early"},
            count(day, "CD1", 1990, 1950, 0, "2.50") | {"shift": "late"},
        ]
    )
    assert figures(room.dealers(day=day), "over_short", "shifts_short") == {
        "Dee": "0.00 0",
        "Eve": "-39.50 1",
        "Flo": "-39.50 1",
    }
