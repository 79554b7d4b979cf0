import pytest

from tests.ledger.reading.helpers import buy_in, hand, house_with, log, row


def times(read, *cells, **options):
    text = log(*(buy_in(time=f'"{cell}"') for cell in cells))
    return [slip.row.at for slip in read.entries(text, **options)]


@pytest.mark.parametrize(
    "cell",
    [
        *("2026-03-01T20:00:00", "2026-03-01 20:00", "2026-03-02T04:00:00.000Z"),
        *("2026-03-02 09:30:00+05:30", "2026-03-01 20:00:00 -0800", "2026-03-02 04:00 UTC"),
        *("1 Mar 2026 8:00 PM", "Sun, March 1, 2026 8:00 p.m.", "01-Mar-26 20:00"),
        *("2026/03/01 20:00", "20260301T200000", "2026-03-01 20:00 PST"),
    ],
)
def test_times(read, cell):
    assert times(read, cell, cell) == ["2026-03-01T20:00:00-08:00"] * 2


def test_fractions_noon_and_midnight(read):
    assert times(read, "2026-07-01 12:00:00.5", "1 Jul 2026 12:00 AM", "1 Jul 2026 12:00 PM") == [
        "2026-07-01T12:00:00.500000-07:00",
        "2026-07-01T00:00:00-07:00",
        "2026-07-01T12:00:00-07:00",
    ]


@pytest.mark.parametrize(
    ("cell", "words"),
    [
        ("2026-03-01 20:61:00", "is not a time"),
        ("2026-02-30 20:00:00", "is not a time"),
        ("1 Mar 2026 13:00 PM", "is not a time"),
        ("2026-03-01", "has no time of day"),
        ("20:00", "has no date"),
        ("46082.8333", "serial number"),
        ("0001-01-01T00:00:00+14:00", "outside the years 1970 to 2199"),
        ("1970-01-01T00:00:00Z", "outside the years"),
        ("2026-03-08 02:30:00", "the clocks skipped that hour"),
        ("2026-03-01 20:00 EST", "EST is not the casino's time zone"),
        ("03/01/2026 20:00", "--date-order"),
    ],
)
def test_refused_times(read, cell, words):
    assert words in read.message(log(buy_in(), buy_in(time=cell)))


def test_date_order_comes_from_the_option_then_the_house_then_the_file(read):
    cell, house = "03/01/2026 20:00", house_with(date_order="dmy")
    assert times(read, cell, house=house, date_order="mdy")[0].startswith("2026-03-01")
    assert times(read, cell, house=house)[0].startswith("2026-01-03")
    assert times(read, cell, "03/13/2026 20:00")[0].startswith("2026-03-01")
    assert read.notices == ["read dates with the month first (date order mdy)"]


def test_a_date_against_the_stated_order_is_refused(read):
    text = log(buy_in(time="13/03/2026 20:00"))
    assert "not a date in the order mdy" in read.message(text, date_order="mdy")


def test_date_and_time_in_two_columns(read):
    text = log(
        "1 Mar 2026,8:00 PM,CD1,,fill,,5", header="Date,Time,table,hand,action,player,amount"
    )
    assert read.entries(text)[0].row.at == "2026-03-01T20:00:00-08:00"


def autumn(*clock_times, table="CD1"):
    return [buy_in(time=f"2026-11-01 {time}:00", table=table) for time in clock_times]


def test_the_order_of_rows_places_the_repeated_hour(read):
    slips = read.entries(log(*autumn("00:59", "01:10", "01:50", "01:05", "01:50", "02:00")))
    assert [slip.row.at[-6:] for slip in slips] == ["-07:00"] * 3 + ["-08:00"] * 3


@pytest.mark.parametrize(
    "lines",
    [
        autumn("00:59", "01:10", "01:50", "02:00"),
        autumn("01:50", "01:30", "01:10"),
        autumn("01:50", "03:00", "01:10"),
        autumn("02:10", "01:50", "01:10"),
        autumn("01:50") + autumn("01:10", table="DY1"),
    ],
    ids=["no step back", "two steps back", "not in order", "newest first", "another table"],
)
def test_an_unproven_repeated_hour_asks_for_an_offset(read, lines):
    problems = read.problems(log(*lines))
    assert len(problems) == sum(" 01:" in line for line in lines)
    assert all("-07:00 for the first time, -08:00 for the second" in p.remedy for p in problems)


@pytest.mark.parametrize(("cut", "before"), [("06:00", "05:59:59"), ("06:30", "06:29:59")])
def test_a_hand_belongs_to_the_day_of_its_first_row(read, cut, before):
    after = f"2026-03-02 {cut}:00"
    lines = [row("ante", "P1", "5", time=f"2026-03-02 {before}"), row("end", time=after)]
    hands = read.entries(log(*lines, *hand(time=after)), house_with(day_starts=cut))
    assert [entry.day for entry in hands] == ["2026-03-01", "2026-03-02"]
