"""Which debt a payment pays, what is flagged, and when a debt may be written off."""

from itertools import count

import pytest

from domain import events as ev
from domain.problems import Refused
from domain.rules import credit
from domain.rules.credit import DebtMove

_positions = count(1)


def move(kind, number, dollars, ref, pays=None):
    day = f"2026-03-{number:02}"
    cents = round(dollars * 100) * (1 if kind in credit.DEBT_KINDS else -1)
    entry, at = f"{kind}/{ref.lower()}", f"{day}T12:00:00+00:00"
    return DebtMove(next(_positions), entry, kind, "Cy", "cy", ref, day, day, at, cents, pays)


def marker(number, dollars, ref):
    return move("marker", number, dollars, ref)


def payment(number, dollars, ref="P", pays=""):
    return move("marker-payment", number, dollars, ref, pays)


def debtor(*moves):
    [found] = credit.debtors_of(moves)
    return found


def outstanding(*moves):
    return {debt.issue.ref: debt.outstanding / 100 for debt in debtor(*moves).debts}


def flagged(*moves, limit=None):
    breaches = credit.credit_breaches(debtor(*moves), lambda _: limit)
    return [(breach.kind, breach.excess) for breach in breaches]


TWO = marker(2, 700, "M4"), marker(3, 400, "M5")


@pytest.mark.parametrize(
    ("paid", "left"),
    [
        (payment(4, 400), {"M4": 300, "M5": 400}),
        (payment(4, 400, pays="m5"), {"M4": 700, "M5": 0}),
        (payment(4, 400, ref="M5"), {"M4": 700, "M5": 0}),
        (payment(4, 450, pays="M5"), {"M4": 650, "M5": 0}),
        (payment(4, 400, ref="M5", pays="M4"), {"M4": 300, "M5": 400}),
        (payment(2, 400, ref="M5"), {"M4": 300, "M5": 400}),  # M5 had yet to be signed
    ],
)
def test_a_payment_pays_the_marker_that_it_names_and_then_the_oldest(paid, left):
    assert outstanding(*TWO, paid) == outstanding(paid, *reversed(TWO)) == left


def test_a_payment_that_a_reopening_moved_still_names_its_marker():
    paid = payment(4, 400, pays="M5")
    taken_off, put_back = paid._replace(cents=400_00, pays=None), paid._replace(pays=None)
    assert outstanding(*TWO, paid, taken_off, put_back) == {"M4": 700, "M5": 0}


def test_a_write_off_goes_to_its_own_debt():
    debts = debtor(*TWO, move("write-off", 4, 400, "M5"), payment(5, 100)).debts
    assert [(debt.paid, debt.written_off) for debt in debts] == [(100_00, 0), (0, 400_00)]


@pytest.mark.parametrize(("dollars", "excess"), [(399.99, 0), (400, 0), (400.01, 1)])
def test_a_limit_and_a_debt_are_passed_only_by_more(dollars, excess):
    lent = flagged(marker(1, 600, "1"), marker(2, dollars, "2"), limit=1000_00)
    repaid = flagged(marker(1, 400, "1"), payment(2, dollars))
    assert lent + repaid == ([("over-limit", 1), ("overpaid", 1)] if excess else [])


def test_credit_is_flagged_until_a_returned_check_is_paid():
    bounced = move("returned-check", 1, 800, "K1")
    assert flagged(bounced, payment(2, 799), marker(3, 50, "M1")) == [
        ("after-returned-check", 50_00)
    ]
    assert flagged(bounced, payment(2, 800), marker(3, 50, "M1")) == []


def test_a_payment_that_names_no_marker_of_its_player_is_flagged():
    assert flagged(*TWO, payment(4, 10, pays="M9")) == [("unknown-marker", 10_00)]


def test_only_what_went_to_a_returned_check_leaves_the_markers_count_alone():
    given = debtor(marker(1, 100, "M1"), move("returned-check", 2, 800, "K1"), payment(3, 300))
    assert [share.cents for share in credit.paid_on_returned_checks([given])] == [200_00]


@pytest.mark.parametrize(
    ("days", "age"), [(30, "0-30"), (31, "31-60"), (90, "61-90"), (91, "over 90")]
)
def test_ages(days, age):
    assert credit.age_of(days) == age


def test_a_write_off_takes_what_is_outstanding_on_the_open_day():
    given = [debtor(move("returned-check", 2, 800, "K1"), payment(3, 300))]
    day, event = credit.write_off(credit.debt_named(given, "k1"), "Cy", None, "2026-03-09")
    expected = ev.CheckWrittenOff(marker="returned-check/k1", player="Cy", amount=500_00)
    assert (day, event) == ("2026-03-09", expected)


@pytest.mark.parametrize(
    ("ref", "day", "cause"),
    [
        ("M4", None, "paid in full"),
        ("M9", None, "no marker M9"),
        ("M5", "2026-03-02", "not issued until 2026-03-03"),
        ("M5", "2026-03-10", "has not begun"),
    ],
)
def test_write_offs_that_are_refused(ref, day, cause):
    with pytest.raises(Refused, match=cause):
        credit.write_off(
            credit.debt_named([debtor(*TWO, payment(4, 700))], ref), "Cy", day, "2026-03-09"
        )
