"""Corrections as given, when, then."""

from datetime import UTC, datetime, timedelta

import pytest

from domain import events as ev
from domain.booking import Booking, Subject
from domain.calendar import BEGINNING
from domain.problems import Refused
from domain.rules.corrections import adjusting
from domain.rules.corrections.accounts import Names, account_named
from domain.rules.corrections.clock import Times, why_not_write
from domain.rules.corrections.making_good import decide_settlement
from domain.rules.corrections.merging import PlayerId, decide_merge
from domain.rules.corrections.resolving import KnownFinding, decide_resolution
from domain.rules.corrections.retiring import RetirementFacts, decide_retirement
from domain.rules.corrections.reversing import ReversalFacts, decide_reversal
from domain.signoff import Signoff
from domain.steps import steps_in
from tests.domain.rules.test_house_changes import house

DAY, NEXT, NOW = "2026-03-01", "2026-03-02", datetime(2026, 3, 1, 20, tzinfo=UTC)
SIGNOFF = Signoff("mistyped", "Lee")
HOUSE = house('[tables.BJ1]\ngame = "blackjack"\nlog = "none"')
NAMES = Names(HOUSE, {"p1": "P1"})
FILL = Subject("fill/7", "fill", DAY, "BJ1", "7")
HAND = Subject("hand/bj1/2026-03-01/1", "hand", DAY, "BJ1", "1")


def booking(subject, events=(), heading=ev.EntryBooked, position=1, **details):
    about = {"kind": subject.kind, "table": subject.table, "day": DAY, "posting_day": DAY}
    made = heading(size=len(events) + 1, recorded_at="", by="Ana", **about, **details)
    return Booking.of(position, subject.entry, position, made, events)


def underpaid(**details):
    raised = ev.FindingRaised(id="F", kind="wrong-payout", expected=30, actual=10, detail="")
    return KnownFinding(raised, "open", HAND, [booking(HAND, **details)], cost=-20)


def adjustment(now=NOW, first_open_day=BEGINNING, **changes):
    asked = adjusting.AdjustmentAsked("cage", "tray:bj1", 500, "A1")._replace(**changes)
    return adjusting.adjustment_for(asked, NAMES, now, first_open_day)


FILLED = booking(FILL, [ev.TrayFilled(at="", amount=100)])


def test_a_reversal_posts_the_mirror_and_is_late_once_its_day_has_closed():
    decision = decide_reversal(ReversalFacts(FILL, [FILLED], NEXT), SIGNOFF)
    [draft] = decision.drafts
    assert booking(FILL, draft.events).net == {"cage": 100, "tray:BJ1": -100}
    assert decision.summary == f"Reversed fill/7 as a prior-period item on {NEXT}."


def test_a_retried_reversal_spares_the_corrected_entry():
    undone = booking(FILL, (), ev.EntryReversed, 3, **SIGNOFF._asdict())
    facts = ReversalFacts(FILL, [FILLED, undone, FILLED._replace(position=4)], DAY)
    assert not decide_reversal(facts, SIGNOFF).drafts
    assert decide_reversal(facts, Signoff("wrong again", "Lee")).drafts


@pytest.mark.parametrize(
    ("typed", "account"), [("Tray:bj1", "tray:BJ1"), ("player:p1", "player:P1"), ("TIPS", "tips")]
)
def test_an_account_is_spelt_as_the_ledger_spells_it(typed, account):
    assert account_named(NAMES, typed) == account


def test_an_adjustment_with_no_time_is_still_a_repeat_tomorrow():
    first = adjustment().fingerprint
    earlier = adjusting.EarlierVersions(first, [first])
    assert adjusting.repeat_of(adjustment(NOW + timedelta(days=1)), earlier)
    with pytest.raises(Refused, match="already booked with other"):
        adjusting.repeat_of(adjustment(cents=501), earlier)


def test_chips_that_move_after_today_has_closed_belong_to_the_next_day():
    assert adjustment(first_open_day=NEXT).subject.day == NEXT


@pytest.mark.parametrize("dealer", ["ana", "LEE"])
def test_nobody_resolves_a_finding_in_a_hand_that_they_dealt(dealer):
    with pytest.raises(Refused, match="dealt hand 1"):
        decide_resolution([underpaid(dealer=dealer)], "Ana", SIGNOFF)


def test_a_finding_is_resolved_only_when_it_is_made_good_exactly():
    def settled(*amounts):
        paid = [ev.ChipsMoved(source="tray:BJ1", target="player:P1", amount=a) for a in amounts]
        return decide_settlement(underpaid(), paid, DAY, "Ana", SIGNOFF)

    assert settled(5).summary == "Finding F is still 0.15 out."
    assert [draft.events for draft in settled(5, 15).drafts] == [[ev.FindingResolved(id="F")]]
    with pytest.raises(Refused, match=r"0\.20 in all"):
        settled(5, 16)


def test_a_table_retires_only_when_it_is_empty():
    facts = RetirementFacts(HOUSE.table("BJ1"), {"tray:BJ1": 0}, DAY, BEGINNING, NEXT)
    assert decide_retirement(facts).drafts[0].subject.day == DAY
    with pytest.raises(Refused) as raised:
        decide_retirement(facts._replace(balances={"tray:BJ1": -5}))
    [advice] = steps_in(raised.value.problems[0].remedy)
    assert (advice.command, *map(str, advice.arguments)) == ("adjust", "cage", "tray:BJ1", "0.05")


@pytest.mark.parametrize(
    ("alias", "into", "cause"),
    [
        (("A", True, "A"), ("B", True, "A"), "would make a loop"),
        (("A", True, "C"), ("B", True, "B"), "already merged into C"),
        (("A", True, "A"), ("B", False, "B"), "no player B"),
        (("anon", True, "anon"), ("B", True, "B"), "not one person"),
    ],
)
def test_refused_merges(alias, into, cause):
    with pytest.raises(Refused, match=cause):
        decide_merge(PlayerId(*alias), PlayerId(*into), DAY, is_new=False)


@pytest.mark.parametrize(
    ("hours_ahead", "is_refused"), [(-25, True), (-24, False), (1440, False), (1441, True)]
)
def test_how_far_the_clock_may_be_from_the_log(hours_ahead, is_refused):
    assert bool(why_not_write(Times(NOW + timedelta(hours=hours_ahead), NOW))) == is_refused
