"""Which bookings a reopening moves, and where to."""

from domain import events as ev
from domain.booking import Booking
from domain.rules.reopening import close_undone, is_retry, repostings

FIRST, SECOND, THIRD = "2026-03-01", "2026-03-02", "2026-03-03"


def booking(heading, *events, kind="adjustment", day=FIRST, posted=FIRST, **signed):
    when = {"day": day, "posting_day": posted, "recorded_at": "2026-03-04T00:00:00Z"}
    made = heading(kind=kind, size=len(events) + 1, by="Ana", **when, **signed)
    return Booking.of(10, "an/entry", 1, made, events)


def net(events):
    return booking(ev.EntryBooked, *events).net


FILL = ev.ChipsMoved(source="cage", target="tray:CD1", amount=100_00)
ABSORBED = ev.LegAbsorbed(account="tray:CD1", amount=100_00, counted_on=FIRST)
LATE = booking(ev.EntryBooked, FILL, ABSORBED, posted=THIRD)


def test_a_late_entry_leaves_its_posting_day_whole_and_comes_back_without_what_a_count_held():
    [move] = repostings([LATE], first_open_day=FIRST)
    assert LATE.net == {"cage": -100_00, "tray:CD1": 0, "over-short:CD1": 100_00}
    assert net(move.taken_off) == {"cage": 100_00, "tray:CD1": 0, "over-short:CD1": -100_00}
    assert net(move.put_back) == {"cage": -100_00, "tray:CD1": 100_00}


def test_an_entry_moves_only_if_an_earlier_day_is_now_open_to_it():
    assert [len(list(repostings([LATE], day))) for day in (FIRST, SECOND, THIRD)] == [1, 1, 0]
    assert list(repostings([booking(ev.EntryBooked, FILL, day=THIRD, posted=THIRD)], FIRST)) == []


def test_a_close_is_undone_to_the_cent():
    close = booking(ev.EntryBooked, ev.OverShortPosted(account="tray:CD1", amount=-50))
    assert net(close_undone(close)) == {"tray:CD1": 50, "over-short:CD1": -50}


def test_the_same_reason_and_approver_make_a_retry():
    history = [booking(ev.EntryReversed, kind="close", reason="too early", approved_by="Lee")]
    assert is_retry(history, "too early", "Lee")
    assert not is_retry(history, "too early again", "Lee")
