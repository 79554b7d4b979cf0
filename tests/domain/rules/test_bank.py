from random import Random

import pytest

from domain import events as ev
from domain.booking import Booking
from domain.calendar import Period, add_days
from domain.entries.entries import Source
from domain.house.staff import needs_approval
from domain.problems import Refused
from domain.rules.bank.booking import BookedBefore, StatementFile, decide_statement
from domain.rules.bank.bridge import breaks, bridge, standings
from domain.rules.bank.matching import match
from domain.rules.bank.records import BankLine, BankSlip, Statement, bank_slips
from domain.rules.cage import Leg
from domain.rules.status.bank_items import bank_items


def day(number):
    return add_days("2026-02-28", number)


def line(name, number, cents, ref=None, words=""):
    return BankLine(name, day(number), cents, ref, words)


def slip(name, number, cents, ref=None, action="bank-deposit", posted=None, reversed_on=None):
    return BankSlip(name, day(number), cents, ref, action, day(posted or number), reversed_on)


def pairs(matching):
    return {one.line.entry: "+".join(s.entry for s in one.slips) for one in matching.matches}


@pytest.mark.parametrize(
    ("lines", "slips", "due"),
    [
        ([line("L", 10, 5)], [slip("S", 3, 5)], {"L": "S"}),
        ([line("L", 3, 5)], [slip("S", 10, 5)], {"L": "S"}),
        ([line("L", 11, 5)], [slip("S", 3, 5)], {}),
        ([line("L", 3, -5)], [slip("S", 3, 5)], {}),
        ([line("L", 3, 6, "7")], [slip("S", 3, 5, "7")], {}),
        ([line("L", 183, -5, "0007")], [slip("S", 3, -5, "7")], {"L": "S"}),
        ([line("L", 184, -5, "0007")], [slip("S", 3, -5, "7")], {}),
        ([line("L", 40, -5, words="CHECK #7")], [slip("S", 3, -5, "7")], {"L": "S"}),
        ([line("L", 4, 5)], [slip("S", 3, 5, reversed_on=day(9))], {}),
        (  # the ref settles one pair, which leaves the other with no rival
            [line("L", 4, 5), line("M", 4, 5, "d1")],
            [slip("S", 3, 5, "D1"), slip("T", 3, 5, "D2")],
            {"M": "S", "L": "T"},
        ),
        ([line("L", 4, 12)], [slip("S", 3, 5), slip("T", 3, 7)], {"L": "S+T"}),
        ([line("L", 4, 12)], [slip("S", 2, 5), slip("T", 3, 7)], {}),
    ],
)
def test_what_matches(lines, slips, due):
    assert pairs(match(lines, slips)) == due


def test_a_tie_is_listed_at_once_and_accepting_it_takes_the_oldest_slip():
    lines, slips = [line("L", 4, 5)], [slip("T", 3, 5), slip("S", 2, 5)]
    [row] = bank_items(match(lines, slips), Period(day(1), day(4)))
    assert "could be S of 2026-03-02 or T of 2026-03-03" in row.detail

    accepted = match(lines, slips, lambda _: True)
    assert pairs(accepted) == {"L": "S"}
    [missing] = bank_items(accepted, Period(day(1), day(31)))
    assert missing.detail.startswith("T is not on the bank statement")


def test_one_slip_never_answers_for_two_lines():
    matching = match([line("L", 4, 5), line("M", 5, 5)], [slip("S", 3, 5)])
    assert (matching.matches, len(matching.ties)) == ([], 2)


def test_an_item_needs_a_person_after_seven_days_of_statement():
    slips = [slip("before the statements", -3, 1), slip("S", 3, 500_00, "D1")]
    matching = match([line("L", 4, 400_00, "D1")], slips)
    listed = [list(bank_items(matching, Period(day(1), day(last)))) for last in (9, 10, 11)]
    assert [[row.cents for row in rows] for rows in listed] == [[], [500_00], [500_00, 400_00]]
    assert "the bank has this ref for 400.00" in listed[1][0].detail
    assert "The books have S for 500.00" in listed[2][1].detail


@pytest.mark.parametrize("seed", range(10))
def test_order_changes_no_match_and_the_bridge_always_ties(seed):
    rng = Random(seed)

    def some():
        return rng.randint(1, 45), rng.choice((-3, 5, 5, 7, 12)), rng.choice((None, "1", "2"))

    lines = [line(f"L{n}", *some()) for n in range(15)]
    slips = [slip(f"S{n}", *some(), posted=rng.choice((None, 50))) for n in range(15)]
    slips += [slip("old", -2, 9), slip("undone", 5, 11, reversed_on=day(40))]
    matching = match(lines, slips)
    assert match(rng.sample(lines, len(lines)), rng.sample(slips, len(slips))) == matching
    closing = 100 + sum(one.cents for one in lines)
    statements = [Statement("B", day(1), day(45), 100, closing, True)]
    for last in map(day, (10, 31, 45, 60)):
        in_books = sum(
            one.cents for one in slips if one.posted_on <= last < (one.reversed_on or "9")
        )
        items = standings(matching, slips, statements, last)
        figures = bridge(in_books, items, lines, statements, last)
        assert figures.expected == 100 + sum(one.cents for one in lines if one.day <= last)
        assert figures.unexplained == 0


def test_a_skipped_statement_breaks_the_balances():
    march = Statement("march", day(1), day(31), 100, 105, True)
    may = Statement("may", day(62), day(92), 112, 112, True)
    assert [one.cents for one in breaks([line("L", 4, 5)], [may, march])] == [7]
    assert list(breaks([line("L", 4, 5), line("M", 40, 7)], [may, march])) == []


def test_reversals_and_reopenings_leave_the_slips_that_stood():
    def leg(entry, posted, cents):
        return Leg(0, entry, "bank-deposit", None, day(1), day(posted), "", cents)

    legs = [leg("gone", 1, 5), leg("gone", 1, -5), leg("mended", 1, 5), leg("mended", 9, -5)]
    legs += [leg("mended", 9, 6), leg("moved", 9, 5), leg("moved", 9, -5), leg("moved", 1, 5)]
    assert list(bank_slips(legs)) == [
        slip("mended", 1, 5, reversed_on=day(9)),
        slip("mended", 1, 6, posted=9),
        slip("moved", 1, 5),
    ]


def booked_from(read, booked=(), *, rebook=False, reversed_ids=()):
    lines = [
        (at, ev.BankLineRead(date=day(number), amount=cents, ref=ref))
        for at, (number, cents, ref) in enumerate(read, 2)
    ]
    file = StatementFile(
        Source("b.csv", "0"), ev.BankStatementRead(first=day(1), last=day(9)), lines
    )
    before = BookedBefore(booked, [], frozenset(reversed_ids), day(5), day(20))
    drafts = decide_statement(file, before, rebook=rebook).drafts[:-1]
    assert all(draft.subject.day >= day(5) for draft in drafts)  # a closed day gains nothing
    return [
        BankLine(draft.subject.entry, event.date, event.amount, event.ref, "")
        for draft in drafts
        for event in draft.events
    ]


def test_overlapping_statements_book_each_line_once_and_twins_twice():
    twin, check = (2, 500_00, None), (3, -9_00, "7")
    first = booked_from([twin, check, twin])
    assert [one.entry for one in first] == [
        "bank-line/2026-03-02/500.00/1",
        "bank-line/2026-03-02/500.00/2",
        "bank-line/2026-03-03/-9.00/1",
    ]
    assert booked_from([(3, -9_00, "007"), twin, twin], first) == []
    assert booked_from([(3, -9_00, None)], first) == []
    later = booked_from([twin, twin, twin, (3, -9_00, "8")], first)
    assert [one.entry[-8:] for one in later] == ["500.00/3", "/-9.00/2"]


def test_a_reversed_line_comes_back_only_when_asked():
    first = booked_from([(2, 5, None)])
    assert booked_from([(2, 5, None)], first, reversed_ids=[first[0].entry]) == []
    assert booked_from([(2, 5, None)], first, reversed_ids=[first[0].entry], rebook=True) == first


def test_a_line_from_the_future_is_refused():
    with pytest.raises(Refused, match="2026-03-21 has not come yet"):
        booked_from([(21, 5, None)])


@pytest.mark.parametrize(
    ("kind", "own"),
    [
        ("bank-line", ev.BankLineRead(date=day(1), amount=5)),
        ("shortfall", ev.ShortfallCovered(account="tips", amount=5)),
        ("payment-applied", ev.PaymentApplied(amount=5)),
        ("late-count", ev.LegAbsorbed(account="cash:cage", amount=5, counted_on=day(1))),
    ],
)
def test_what_a_file_brings_needs_no_signature_unless_it_carries_other_money(kind, own):
    when = {"kind": kind, "size": 2, "day": day(1), "posting_day": day(1), "recorded_at": ""}
    heading = (
        ev.EntryBooked(**when, by="Ana")
        if kind == "bank-line"
        else ev.EntryAmended(**when, by="Ana", purpose=kind)
    )
    other = ev.CashWithdrawn(at="2026-03-01T12:00:00+00:00", amount=5)
    assert not needs_approval(Booking.of(1, kind, 1, heading, [own]))
    assert needs_approval(Booking.of(1, kind, 1, heading, [own, other]))
