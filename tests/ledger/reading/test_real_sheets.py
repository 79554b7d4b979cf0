"""Sheets as staff keep them: headings above the header, totals, signatures and denominations."""

import json

import pytest
from msgspec import structs

from domain.entries.entries import Pile
from domain.house.house import ShiftChange
from tests.ledger.reading.helpers import HOUSE, house_with, log

ROWS = "Table,Opener,Closer\nCD1,1000,900\nDY1,2000,2100\n"
STARTS = {"day": "06:00", "swing": "14:00", "grave": "22:00"}
SHIFTS = structs.replace(HOUSE, shift_changes=(ShiftChange("2026-01-01", STARTS),))


def places(read, text, **options):
    return [(count.table, count.day, count.shift) for count in read.entries(text, **options)]


@pytest.mark.parametrize(
    "above",
    [
        "Gaming Date:,2026-03-01,",
        "Gaming date: 1 March 2026",
        "Date: March 1, 2026",
        "Date:,Sunday, March 1, 2026",
        "Business\xa0Day:\xa02026-03-01",
        "Table count for 1 Mar 2026\nPrinted 2026-03-02 07:15",
        "Day: Sunday    Date: 2026-03-01    Shift: All",
    ],
)
def test_the_day_stands_above_the_header(read, above):
    text = f"Test Room\n{above}\n\n{ROWS}"
    assert places(read, text) == [("CD1", "2026-03-01", None), ("DY1", "2026-03-01", None)]


@pytest.mark.parametrize(
    "above", ["Printed 2026-03-02", "Date: 2026-03-01 - 2026-03-07", "Date: ____"]
)
def test_a_day_is_never_guessed(read, above):
    assert "the header has no day column" in read.message(
        f"{above}\n{ROWS}".replace("Op", "Drop,Op")
    )


@pytest.mark.parametrize(
    "line",
    [
        "Count team leader: ________,,Date: ________",
        "Soft count clerk 2:,J. Diaz,",
        "Accounting: M. Chen,,Date: 3/3/2026",
        "Box person ________,Gaming agent ________,",
    ],
)
def test_a_line_to_sign_on_may_name_any_job(read, line):
    counts = read.entries(f"Gaming Date: 2026-03-01\n{ROWS}Total,3000,3000\n{line}\n")
    assert [(count.table, count.day) for count in counts] == [
        ("CD1", "2026-03-01"),
        ("DY1", "2026-03-01"),
    ]


def test_a_row_with_figures_is_never_taken_for_a_line_to_sign_on(read):
    assert "unknown table" in read.message(f"Gaming Date: 2026-03-01\n{ROWS}Pit two:,500,400\n")


def test_each_page_has_its_own_day_shift_totals_and_signatures(read):
    def page(day, shift, counter):
        return (
            f"Test Room count\nGaming Date:,{day},Shift:,{shift}\n{ROWS}TOTAL,3000,3000\n\n"
            f"We certify that this count is true\nCounted by: {counter},Date: 2026-04-09\n"
            "Verified by:,L. Wong\nSupervisor: ________\n"
        )

    text = page("2026-03-01", "Swing", "K. Park") + page("2026-03-02", "Grave", "Al")
    counts = read.entries(text + "Grand total,6000,6000\n", house=SHIFTS)
    assert [(count.day, count.shift, *sorted(count.details.values())) for count in counts] == [
        *[("2026-03-01", "swing", "K. Park", "L. Wong")] * 2,
        *[("2026-03-02", "grave", "Al", "L. Wong")] * 2,
    ]


def test_a_total_that_does_not_add_up_takes_its_rows_with_it(read):
    rejected = read.entries(f"Date: 2026-03-01\n{ROWS}Total,3000,3900\n")
    assert [each.rows[0]["table"] for each in rejected] == ["CD1", "DY1"]
    [problem] = {str(problem) for each in rejected for problem in each.problems}
    assert "line 5: this totals row has 3,900.00 under 'Closer'" in problem
    assert "the rows above it add up to 3,000.00" in problem


@pytest.mark.parametrize(
    "total",
    [
        "{at},,buy-in,Subtotal,{},,",
        "{at},,buy-in,Ana Total,{},,",
        "{at},,buy-in,Sum,{},,",
        "{at},,buy-in,SUM:,{},B3,",
        "{at},,buy-in,Sum of buy-ins,{},B3,",
        "{at},CD1,fill,,{},Sum,",
        "Total,,,,{},,",
        "{at},CD1,fill,,{},TOTAL,",
        "{at},CD1,fill,,{},,Grand total",
    ],
)
def test_a_subtotal_is_never_a_slip(read, total):
    def slips(amount):
        at = "2026-03-01 12:00"
        rows = (
            f"{at},,buy-in,Ana,60,B1,",
            f"{at},,buy-in,Sum,50,B2,total",
            total.format(amount, at=at),
        )
        return log(*rows, header="time,table,action,player,amount,ref,note")

    assert [slip.row.amount for slip in read.entries(slips(110))] == [6000, 5000]
    assert "line 4: this totals row has 111.00" in read.message(slips(111))


def test_a_sum_that_was_filled_down_with_a_ref_is_refused(read):
    slips = [("Ana", 60), ("Bo", 50), ("Sum", 110), ("Cy", 5), ("Di", 7), ("Sum", 12)]
    rows = (f"2026-03-01 12:00,buy-in,{name},{paid},B{n}" for n, (name, paid) in enumerate(slips))
    problems = read.problems(log(*rows, header="time,action,player,amount,ref"))
    assert [each.line for each in problems if "the player is Sum" in each.cause] == [4, 7]


def test_slips_take_their_date_from_above_the_header(read):
    text = "Gaming date: 2026-03-01\ntime,table,action,amount\n01:30,CD1,fill,5\nSigned: Kim\n"
    assert [slip.row.at for slip in read.entries(text)] == ["2026-03-02T01:30:00-08:00"]


@pytest.mark.parametrize(
    ("heading", "time", "dates", "day"),
    [
        ("Date", "5:45 AM", "calendar", "2026-03-01"),
        ("Date", "06:10", "calendar", "2026-03-01"),
        ("Date", "5:45 AM", "gaming", "2026-03-02"),
        ("Date", "23:00", None, "2026-03-02"),
        ("Gaming Date", "05:45", "calendar", "2026-03-02"),
        ("day", "05:45", None, "2026-03-02"),
    ],
)
def test_a_count_with_a_time_of_day(read, heading, time, dates, day):
    cells = {heading: "2026-03-02", "Time": time, "Table": "CD1", "Closer": "900"}
    for text in (log(",".join(cells.values()), header=",".join(cells)), json.dumps(cells)):
        assert places(read, text, dates=dates) == [("CD1", day, None)]


def test_a_count_before_the_days_start_reads_two_ways(read):
    text = log("2026-03-02,05:45,CD1,900", header="Date,Count Time,Table,Closer")
    assert "--dates calendar" in read.message(text)


def test_dates_with_points_follow_the_date_order(read):
    text = log("03.01.2026,CD1,900", header="day,table,closer")
    assert places(read, text, date_order="mdy")[0][1] == "2026-03-01"
    assert places(read, text, date_order="dmy")[0][1] == "2026-01-03"
    assert "the month or the day first" in read.message(text)
    assert places(read, text + "13.03.2026,CD1,900\n")[0][1] == "2026-01-03"
    assert places(read, text + "03.13.2026,CD1,900\n")[0][1] == "2026-03-01"


@pytest.mark.parametrize(
    ("headings", "cells"),
    [
        ("closer $25,closer 100,closer", "20,4,900"),
        ("$25,$100,Closer", "500,400,900"),
        ("Closer 25s,closer_100,Total", "20,4,900"),
        ("Green,Blacks,Closer total", "20,4,900"),
        ("closer green,closer black,closer $500", "20,4,"),
    ],
)
def test_a_count_by_denomination(read, headings, cells):
    house = house_with(chips={"green": 2500, "Black": 10000}, denominations="pieces")
    header, line = f"day,table,{headings},drop", f"2026-03-01,CD1,{cells},7"
    record = json.dumps(dict(zip(header.split(","), line.split(","), strict=True)))
    for text in (log(line, header=header), record):
        [count] = read.entries(text, house=house)
        assert count.cells == {"closer": 90_000, "drop": 700}
        assert count.piles == (Pile("closer", 2500, 20), Pile("closer", 10000, 4))


@pytest.mark.parametrize(
    ("headings", "cells", "words"),
    [
        ("$25,$100,closer", "20,4,925", "its denominations make 900.00 as pieces"),
        ("closer 25,closer 100", "20,4", 'set denominations = "pieces" or "dollars"'),
        ("drop,$25,$100,Total", "1,20,4,900", '"Total" = "closer"'),
        ("drop,closer black", "1,4", "Give its value under [chips]"),
    ],
)
def test_denominations_that_are_refused(read, headings, cells, words):
    assert words in read.message(log(f"2026-03-01,CD1,{cells}", header=f"day,table,{headings}"))


def test_a_header_of_two_rows(read):
    text = "Date: 2026-03-01\n,Opener,,,Closer,,\nTable,$25,$100,Total,$25,$100,Total\n"
    [count] = read.entries(text + "CD1,20,1,600,4,1,200\n")
    assert (count.cells, len(count.piles)) == ({"opener": 60_000, "closer": 20_000}, 4)


@pytest.mark.parametrize(
    ("between", "words"),
    [
        ("Gaming date: ______", "has no day"),
        ("Date: 2026-03-02", "has no day"),
        ("Night shift", "Night"),
    ],
)
def test_a_page_never_takes_the_heading_of_the_page_before(read, between, words):
    text = f"Gaming date: 2026-03-01\nShift: day\nTable,Closer\nCD1,5\n{between}\nDY1,6\n"
    assert words in read.message(text, house=SHIFTS)


def test_the_last_shift_is_counted_the_morning_after(read):
    text = log("2026-03-02,08:00,grave,CD1,5", header="Date,Time,Shift,Table,Closer")
    assert places(read, text, house=SHIFTS, dates="calendar") == [("CD1", "2026-03-01", "grave")]
