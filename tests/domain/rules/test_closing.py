"""When a day may close, and what its close books."""

import pytest

from domain import events as ev
from domain.calendar import BEGINNING
from domain.problems import Refused
from domain.rules.closing import (
    CloseWanted,
    DayToSign,
    OpenDays,
    close_events,
    days_to_close,
    doubt_about,
    require_approver,
    require_same_approver,
    rows_to_accept,
)
from domain.rules.counts import Check
from domain.rules.status.kinds import STATUS_KINDS
from domain.rules.status.rows import StatusRow

FIRST, SECOND, THIRD, TODAY = (f"2026-03-0{number}" for number in (1, 2, 3, 4))
OF_COUNTS_AND_HANDS = ("variance", "not-counted", "finding")


def row(kind, **fields):
    return StatusRow(kind, FIRST, "CD1", None, "something", kind=kind, **fields)


def signing(*checks, accepted=(), posted=None):
    return DayToSign(checks, {"swing": "2026-03-02T06:00:00Z"}, 0, accepted, posted)


@pytest.mark.parametrize(
    ("wanted", "first_open_day", "earlier", "cause"),
    [
        (CloseWanted("2126-03-01", through=True), FIRST, [], "has not begun"),
        (CloseWanted(TODAY, through=True), FIRST, [], "has not ended"),
        (CloseWanted(THIRD), FIRST, [FIRST, SECOND], f"{FIRST} is still open"),
        (CloseWanted(THIRD), SECOND, [], f"would close every day from {SECOND}"),
    ],
)
def test_only_finished_days_close_and_in_order(wanted, first_open_day, earlier, cause):
    with pytest.raises(Refused, match=cause):
        days_to_close(wanted, OpenDays(TODAY, first_open_day, earlier))


def test_the_first_close_of_a_ledger_may_be_of_any_finished_day():
    assert days_to_close(CloseWanted(THIRD), OpenDays(TODAY, BEGINNING, [])) == [THIRD]


def test_through_signs_each_day_that_has_anything():
    ledger = OpenDays(TODAY, FIRST, [FIRST])
    assert days_to_close(CloseWanted(THIRD, through=True), ledger) == [FIRST, THIRD]


@pytest.mark.parametrize("kind", STATUS_KINDS)
def test_every_kind_of_row_holds_its_day_open(kind):
    with pytest.raises(Refused, match=f"cannot be closed with 1 {STATUS_KINDS[kind].one}"):
        rows_to_accept(CloseWanted(FIRST), [row(kind)])


def test_accept_variances_answers_for_counts_and_findings():
    rows = [row(kind) for kind in OF_COUNTS_AND_HANDS]
    assert rows_to_accept(CloseWanted(FIRST, accept_variances=True), rows) == rows


@pytest.mark.parametrize("kind", [kind for kind in STATUS_KINDS if kind not in OF_COUNTS_AND_HANDS])
def test_accept_variances_answers_for_nothing_else(kind):
    with pytest.raises(Refused, match=f"closed with 1 {STATUS_KINDS[kind].one}\\."):
        rows_to_accept(CloseWanted(FIRST, accept_variances=True), [row("variance"), row(kind)])


def test_a_close_does_not_wait_for_its_own_request():
    assert rows_to_accept(CloseWanted(FIRST), [row("request", is_close_request=True)]) == []


def test_a_request_from_release_2_is_held_by_a_silent_table_but_not_by_a_late_file():
    wanted = CloseWanted(FIRST, is_from_release_2=True)
    assert rows_to_accept(wanted, [row("late-entry")]) == []
    with pytest.raises(Refused, match="1 silent table"):
        rows_to_accept(wanted, [row("silent-table")])


def test_only_the_nights_job_closes_with_no_approver_and_it_accepts_nothing():
    night = CloseWanted(FIRST, is_automatic=True)
    require_approver(night, None)
    for wanted in (CloseWanted(FIRST), night._replace(accept_variances=True)):
        with pytest.raises(Refused, match="needs an approver"):
            require_approver(wanted, None)


def test_a_close_brings_each_place_to_its_count_and_empties_the_boxes():
    day = signing(
        Check("CD1", "opener", 2000_00, 1990_00),
        Check("CD1", "tray", 1490_00, 1493_00),
        Check("CD1", "drop", 500_00, None),
        Check("CD1", "fees", 4_50, 4_00),
        Check("CD1", "fills", 100_00, 200_00),  # a figure on the sheet: no chips are over
    )
    moved = [
        (type(event), event.account, event.amount)
        for event in close_events(CloseWanted(FIRST), day)
        if hasattr(event, "account")
    ]
    assert moved == [
        (ev.OverShortPosted, "tray:CD1", -7_00),
        (ev.OverShortPosted, "fee-box:CD1", -50),
        (ev.BoxEmptied, "drop-box:CD1", 500_00),
        (ev.BoxEmptied, "fee-box:CD1", 4_00),
    ]


def test_a_close_records_what_was_signed_and_how():
    day = signing(Check("CD1", "tray", 5, 5, "swing"), accepted=[row("finding"), row("variance")])
    wanted = CloseWanted(FIRST, is_automatic=True, instructed_by="Lee")
    line = {"table": "CD1", "check": "tray", "expected": 5, "counted": 5}
    assert close_events(wanted, day) == [
        ev.ShiftChecked(**line, shift="swing", ends="2026-03-02T06:00:00Z"),
        ev.StatusAnswered(),
        ev.ClosedAutomatically(instructed_by="Lee"),
        ev.DayClosed(variance_threshold=0, open_findings=1, accepted_variances=True),
    ]


def test_a_signed_close_covers_what_was_posted_in_any_order():
    def totalled(*posted):
        return close_events(CloseWanted(FIRST), signing(posted=posted))[0]

    win, fill = ("tray:BJ1", "counted-win", 400_00), ("tray:BJ1", "fill", 100_00)
    assert totalled(win, fill) == totalled(fill, win) != totalled(win)
    assert totalled(win, fill).revenue == 400_00


def test_closing_again_is_a_retry_unless_the_approver_differs():
    require_same_approver(FIRST, "Ana", "Lee", "LEE")
    require_same_approver(FIRST, "Ana", None, "Kim")  # the night's job had closed it
    with pytest.raises(Refused, match="by Ana with the approval of Lee"):
        require_same_approver(FIRST, "Ana", "Lee", "Kim")


@pytest.mark.parametrize(
    ("wanted", "doubt"),
    [
        (CloseWanted(FIRST, through=True), None),
        (CloseWanted(THIRD, through=True), f"This closes 3 days, {FIRST} to {THIRD}."),
        (CloseWanted(THIRD), None),  # it will be refused
        (CloseWanted(TODAY, through=True), None),
    ],
)
def test_a_person_is_asked_before_several_days_close(wanted, doubt):
    assert doubt_about(wanted, OpenDays(TODAY, FIRST, [])) == doubt
