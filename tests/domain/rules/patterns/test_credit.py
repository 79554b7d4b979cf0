"""The rules on markers that are rolled over, and on credit after a loss."""

import pytest

from domain.calendar import Period, add_days
from domain.rules.credit import DebtMove, debtors_of
from domain.rules.patterns.credit_after_loss import credit_after_loss
from domain.rules.patterns.rolled_marker import rolled_markers


def debtor(*moves):
    """Each move is (days after the first, entry, dollars added to the debt)."""
    rows = []
    for position, (days, entry, dollars) in enumerate(moves):
        day, (kind, ref) = add_days("2026-01-01", days), entry.split("/")
        when = day, day, f"{day}T20:{position:02}:00+00:00"
        rows.append(DebtMove(position, entry, kind, "P1", "p1", ref, *when, dollars * 100))
    [found] = debtors_of(rows)
    return found


@pytest.mark.parametrize(
    ("age", "is_chips", "days_later", "lent", "is_seen"),
    [
        (31, True, 0, 1000, True),
        (30, True, 0, 1000, False),
        (60, False, 0, 1000, False),
        (61, False, 1, 500, True),
        (61, False, -1, 1000, True),  # the new marker's chips may be what pays the old one
        (61, False, 2, 1000, False),
        (61, False, 0, 499, False),
    ],
)
def test_a_rolled_marker(age, is_chips, days_later, lent, is_seen):
    moves = (0, "marker/1", 1000), (age, "marker-payment/a", -1000)
    player = debtor(*moves, (age + days_later, "marker/2", lent))
    found = list(rolled_markers(player, {"marker-payment/a"} if is_chips else set(), Period()))
    entries = [[clue.entry for clue in sighting.clues] for sighting in found]
    assert entries == [["marker/1", "marker-payment/a", "marker/2"]] * is_seen


def test_a_small_payment_on_a_large_old_debt_restarts_no_age():
    player = debtor((0, "marker/1", 5000), (90, "marker-payment/a", -500), (90, "marker/2", 500))
    assert not list(rolled_markers(player, {"marker-payment/a"}, Period()))


@pytest.mark.parametrize(
    ("moves", "lent"),
    [
        ([(1, "write-off/1", -100), (2, "marker/2", 50), (3, "marker/3", 20)], [50, 70]),
        ([(1, "marker/2", 50), (1, "write-off/1", -100)], []),
        ([(1, "returned-check/k", 80), (2, "marker/2", 50)], [50]),
        ([(1, "returned-check/k", 80), (2, "marker-payment/a", -180), (3, "marker/2", 50)], []),
    ],
)
def test_credit_after_a_loss(moves, lent):
    found = credit_after_loss(debtor((0, "marker/1", 100), *moves), Period())
    assert [sighting.cents // 100 for sighting in found] == lent
