"""Given what is booked, when an entry comes, then it is booked, skipped or refused."""

import pytest
from msgspec import structs

from domain import events as ev
from domain.booking import Booking
from domain.entries.entries import Count, Row, Slip, Source
from domain.entries.identity import identify
from domain.entries.rows import slip_event
from domain.problems import Refused
from domain.rules.intake.answers import Duplicate, ToBook
from domain.rules.intake.counts import CountFacts, count_events, decide_count
from domain.rules.intake.files import BookedLine, decide_line, decide_refused_line
from domain.rules.intake.play import Lookalike, PlayFacts, Version, decide_play
from tests.ledger.reading.helpers import HOUSE

DAY, FILE = "2026-03-01", Source("a.csv", "ab" * 32)
AT = f"{DAY}T20:00:17-08:00"
WHO = {"size": 2, "day": DAY, "posting_day": DAY, "recorded_at": "", "by": "Ana"}


def cash_out(cents=500, ref="", at=AT, player="Al", **details):
    return Slip(FILE, "", DAY, Row(at, "cash-out", player, cents, ref=ref), details=details)


def booking(entry, events, **about):
    entry_id, content = identify(entry)
    heading = ev.EntryBooked(**WHO, **about, fingerprint=content, file="a.csv", line=2)
    return Booking.of(1, entry_id, 1, heading, events)


def decide(slip, booked, *, stands=True, rebook=False):
    events = [slip_event(booked), ev.SheetSigned(signed_by=booked.details.get("signed_by"))]
    about = {"kind": "cash-out", "at": booked.row.at, "label": booked.row.ref or None}
    version = Version(booking(booked, events, **about), stands)
    entry_id, content = identify(slip)
    own = [version] if entry_id == version.booking.entry else []
    facts = PlayFacts(own, [Lookalike(version)], began_at=9)
    return decide_play(slip, content, facts, HOUSE, rebook=rebook)


def test_a_slip_comes_again():
    slip = cash_out(ref="C1")
    assert decide(slip, slip) == Duplicate(stands=True)
    assert decide(slip, slip, stands=False) == Duplicate(stands=False)
    assert decide(slip, slip, stands=False, rebook=True) == ToBook(undoes_reversal=True)
    assert decide(cash_out(600, "C1"), slip, stands=False) == ToBook()


@pytest.mark.parametrize(
    ("slip", "booked", "words"),
    [
        (cash_out(600, "C1"), cash_out(500, "C1"), "amount is 6.00 here and was 5.00"),
        (cash_out(ref="C1", tender="check"), cash_out(ref="C1"), "tender is check here"),
        (cash_out(ref="C1", cage="w2"), cash_out(ref="C1"), "its cage or another"),
        (cash_out(signed_by="Lou"), cash_out(signed_by="Kim"), "Lou signed here, and Kim there"),
        (cash_out(cage="w2"), cash_out(), "this seems to be"),
        (cash_out(ref="C1"), cash_out(), "this seems to be"),
        (cash_out(at=f"{DAY}T20:00:00-08:00"), cash_out(), "the seconds lost here"),
    ],
)
def test_a_slip_that_differs_or_is_in_doubt_is_refused(slip, booked, words):
    with pytest.raises(Refused, match=words):
        decide(slip, booked)


@pytest.mark.parametrize(
    ("slip", "booked"),
    [
        (cash_out(cage="w2"), cash_out(cage="w1")),
        (cash_out(ref="C2", cage="w2"), cash_out()),
        (cash_out(ref="C2", signed_by="Lou"), cash_out(signed_by="Kim")),
        (cash_out(ref="C2"), cash_out(ref="C1")),
    ],
)
def test_like_slips_that_are_told_apart_are_two(slip, booked):
    assert decide(slip, booked) == ToBook()


def count(**cells):
    return Count(FILE, "CD1", DAY, cells)


def decide_after(given, booked, *, is_reversed=False, is_closed=False):
    history = [booking(booked, count_events(booked, []), kind="count", table="CD1")]
    if is_reversed:
        history.append(
            Booking.of(3, history[0].entry, 3, ev.EntryReversed(**WHO, kind="count"), [])
        )
    facts = CountFacts(history, is_day_closed=is_closed, began_at=9)
    return decide_count(given, identify(given)[1], facts, HOUSE)


def test_a_count_may_come_a_few_cells_at_a_time():
    assert decide_after(count(drop=5), count(drop=5, closer=9)) == Duplicate()
    assert decide_after(count(drop=5, closer=9), count(drop=5)) == ToBook()
    with pytest.raises(Refused, match=r"drop is 0\.06 here and was 0\.05"):
        decide_after(count(drop=6), count(drop=5))


def test_a_sheet_whose_fills_were_once_left_unread():
    sheet, as_booked = count(drop=5, fills=7), count(drop=5)
    assert decide_after(sheet, as_booked, is_closed=True) == Duplicate()
    assert decide_after(sheet, as_booked, is_reversed=True) == Duplicate(stands=False)
    assert decide_after(sheet, as_booked) == ToBook()  # on an open day they can still be checked
    mended = structs.replace(sheet, cells={"drop": 5, "fills": 8})
    assert decide_after(mended, sheet, is_reversed=True) == ToBook()


@pytest.mark.parametrize(
    ("stands", "settings_changed", "has_options", "is_skipped"),
    [
        (True, True, True, True),
        (False, False, False, True),
        (False, True, False, False),
        (False, False, True, False),
    ],
)
def test_a_booked_line_that_reads_differently(stands, settings_changed, has_options, is_skipped):
    line = BookedLine(stands, settings_changed)
    answer = decide_line(line, rebook=False, has_options=has_options)
    assert isinstance(answer, Duplicate) == is_skipped
    assert decide_refused_line(line, "it is hidden", rebook=False).stands == stands
