"""Which closed days `status` must search, and how much of a debtor's history matters."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from domain.calendar import Period, add_days
from domain.rules.credit import (
    DEBT_KINDS,
    DebtMove,
    Debtor,
    OlderMoves,
    credit_breaches,
    since_settled,
)
from domain.rules.status.closed_days import NewBooking, days_in_doubt, runs_to_carry

CLOSED, OLD = "2026-03-10", Period("2019-01-01", "2019-01-04")


@pytest.mark.parametrize(
    ("booking", "searched"),
    [
        (("buy-in", "booked", "2026-03-11"), [OLD, Period(CLOSED)]),
        (("buy-in", "booked", "2025-06-01"), [OLD, Period("2025-06-01")]),
        (("hand", "reversed", "2019-01-03"), [Period(OLD.first)]),
        (("hand", "resolution", "2018-01-01"), [OLD, Period(CLOSED)]),
        (("acceptance", "acceptance", "2018-01-01"), [OLD, Period(CLOSED)]),
        (("acceptance", "reversed", "2018-01-01"), [Period("2018-01-01")]),
        (("filing", "booked", "2026-03-11"), [OLD, Period(CLOSED)]),
        (("filing", "reversed", "2026-03-11"), [Period()]),
        (("merge", "booked", "2025-06-01"), [OLD, Period("2025-06-01")]),
        (("casino", "booked", "2026-03-11"), [OLD, Period(CLOSED)]),
    ],
)
def test_a_new_booking_puts_the_days_that_it_can_reach_in_doubt(booking, searched):
    assert days_in_doubt(CLOSED, [OLD], [NewBooking(*booking)]) == searched


@given(st.sets(st.integers(0, 200)))
def test_a_few_runs_hold_every_carried_day(numbers):
    days = [add_days(CLOSED, number) for number in numbers]
    runs = runs_to_carry(days)
    assert len(runs) <= 20
    assert all(sum(run.holds(day) for run in runs) == 1 for day in days)
    assert {day for run in runs for day in (run.first, run.last)} <= set(days)


KINDS = ("marker", "marker", "returned-check", "marker-payment", "marker-payment", "marker-payment")
SLIPS = st.tuples(st.sampled_from((*KINDS, "write-off")), st.none() | st.integers(0, 9))


def move_of(number, kind, names):
    day, ref = add_days(CLOSED, number), f"M{number}"
    entry = f"write-off/M{names}" if kind == "write-off" else f"{kind}/{ref}"
    pays = f"M{names}" if kind == "marker-payment" and names is not None else None
    cents = 100 if kind in DEBT_KINDS else -100
    return DebtMove(number, entry, kind, "Bo", "bo", ref, day, day, f"{day}T12:00Z", cents, pays)


@given(st.lists(SLIPS, min_size=3, max_size=10), st.integers(1, 2), st.integers(2, 9))
def test_settled_history_has_no_bearing_on_later_debts(slips, unread, asked_from):
    moves = [move_of(number, *slip) for number, slip in enumerate(slips)]
    old, newer, day = moves[:unread], moves[unread:], add_days(CLOSED, asked_from)
    refs = {move.ref for move in newer if move.kind in DEBT_KINDS}
    is_tangled = any(move.kind == "write-off" or move.pays in refs for move in old)
    older = OlderMoves(sum(move.cents for move in old), old[-1].played_at, is_tangled)

    def answers(debtor):
        debts = [one for one in debtor.debts if one.issue.day >= day or one.paid < one.issue.cents]
        return debtor.owes, debts, list(credit_breaches(debtor, lambda _: 100, day))

    short = since_settled(Debtor(newer), older, day)
    assert short is None or answers(short) == answers(Debtor(moves))


def test_a_debtor_starts_again_after_paying_everything():
    kinds = ("marker", "marker-payment", "marker", "marker-payment", "marker")
    first, *newer = (move_of(number, kind, None) for number, kind in enumerate(kinds))
    older = OlderMoves(100, first.played_at)
    assert since_settled(Debtor(newer), older, newer[-1].day) == Debtor(newer[-1:])
    assert since_settled(Debtor(newer), older._replace(cents=150), newer[-1].day) is None
