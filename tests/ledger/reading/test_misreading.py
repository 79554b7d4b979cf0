"""Ordinary files that could be misread in silence: days, ids, marks and what is out of sight."""

import io
import json
import zipfile
from datetime import UTC, datetime

import openpyxl
import pytest

from tests.ledger.reading.forms import workbook
from tests.ledger.reading.helpers import AT, COUNT_HEADER, HEADER, buy_in, house_with, log, row

SLIPS = "table,action,amount"
YEAR = datetime.now(UTC).year % 100


def fills(heading, *cells):
    return log(*(f"{cell},CD1,fill,5" for cell in cells), header=f"{heading},{SLIPS}")


def times(read, data, **options):
    return [content[2].at for content in read.contents(data, **options)]


def test_dates_that_step_back_at_midnight_read_two_ways(read):
    text = fills("Date,Time", "2026-03-01,23:50", "2026-03-01,01:30", "2026-03-02,19:00")
    message = read.message(text)
    assert "line 3" in message
    assert "step back from 23:50 to 01:30" in message
    assert "--dates gaming" in message
    assert times(read, text, dates="calendar")[1] == "2026-03-01T01:30:00-08:00"
    assert times(read, text, house=house_with(dates="gaming"))[1] == "2026-03-02T01:30:00-08:00"


def test_hands_with_a_date_column(read):
    lines = [
        f"2026-03-01,{row(*step, time=f'{hour}:00:0{second}', hand=hour)}"
        for hour in ("22", "23", "01")
        for second, step in enumerate([("ante", "P1", "5"), ("ante", "P2", "5"), ("end",)])
    ]
    text = log(*lines, header=f"Date,{HEADER}")
    assert [problem.line for problem in read.problems(text)] == [8, 9, 10]
    for dates, last in (("gaming", "2026-03-02T01"), ("calendar", "2026-03-01T01")):
        hours = [{step.at[:13] for step in rows} for *_, rows in read.contents(text, dates=dates)]
        assert hours == [{"2026-03-01T22"}, {"2026-03-01T23"}, {last}]


def test_calendar_dates_raise_no_doubt(read):
    text = fills("Date,Time", "2026-03-01,23:50", "2026-03-02,01:30", "2026-03-02,01:20")
    assert times(read, text)[1] == "2026-03-02T01:30:00-08:00"


@pytest.mark.parametrize(
    ("heading", "cell", "at"),
    [
        ("Gaming Date,Time", "2026-03-01,01:30", "2026-03-02T01:30:00-08:00"),
        ("Trading Day,Time", "1 Mar 2026,6:00 AM", "2026-03-01T06:00:00-08:00"),
        ("business_date,Time", "2026-03-08,02:30", "2026-03-09T02:30:00-07:00"),
        ("Gaming Date,Time", "2026-02-01,2026-03-01 01:30", "2026-03-01T01:30:00-08:00"),
        ("Gaming Date,Date,Time", "2026-03-01,2026-03-02,01:30", "2026-03-02T01:30:00-08:00"),
        ("Gaming Date,Time (UTC)", "2026-03-01,08:00", "2026-03-02T00:00:00-08:00"),
        *(
            (heading, "2026-03-02 08:00", "2026-03-02T00:00:00-08:00")
            for heading in ("Time (UTC)", "timestamp_utc", "GMT Time", "TimeUtc", "Date [UTC+0]")
        ),
        ("utcTime", "2026-03-02 08:00", "2026-03-02T00:00:00-08:00"),
        ("Date (MM/DD/YYYY),Time (24h)", "03/13/2026,20:00", "2026-03-13T20:00:00-07:00"),
        ("Date,Time", "2026-03-01,1899-12-30 20:00:00", "2026-03-01T20:00:00-08:00"),
        ("Time,UTC Offset", "2026-03-02 08:00,0", "2026-03-02T00:00:00-08:00"),
        ("Time,TZ Name", "2026-07-01 20:00,Eastern Daylight Time", "2026-07-01T17:00:00-07:00"),
        ("Time (America/New_York)", "2026-07-01 20:00", "2026-07-01T17:00:00-07:00"),
        ("Time (PST)", "2026-07-01 20:00", "2026-07-01T20:00:00-07:00"),
        ("Time (local)", "2026-07-01 20:00", "2026-07-01T20:00:00-07:00"),
        ("Time (UTC)", "2026-07-01 20:00-07:00", "2026-07-01T20:00:00-07:00"),
        ("Time,Time (UTC)", "2026-07-01 20:00,2026-07-02 03:00", "2026-07-01T20:00:00-07:00"),
        ("Time,Time Zone", "2026-11-01 01:30,EST", "2026-10-31T23:30:00-07:00"),
        ("Time,Offset", "2026-07-01 20:00,-05:00", "2026-07-01T18:00:00-07:00"),
        ("Time,Zone", "2026-07-01 20:00,North", "2026-07-01T20:00:00-07:00"),
    ],
)
def test_headings_and_columns_that_settle_a_time(read, heading, cell, at):
    assert times(read, fills(heading, cell)) == [at]
    names, cells = f"{heading},{SLIPS}".split(","), f"{cell},CD1,fill,5".split(",")
    assert times(read, json.dumps(dict(zip(names, cells, strict=True))) + "\n") == [at]


def test_a_zone_in_a_title_or_inside_a_mapped_heading(read):
    midnight, house = ["2026-03-02T00:00:00-08:00"], house_with(columns={"ts_utc_ms": "time"})
    assert times(read, fills("ts_utc_ms", "2026-03-02 08:00"), house=house) == midnight
    assert times(read, "All times in UTC\n" + fills("Time", "2026-03-02 08:00")) == midnight
    assert times(read, "Printed 09:00 UTC\n" + fills("Time", "2026-03-02 00:00")) == midnight


def test_a_zone_does_not_hide_a_step_back(read):
    text = fills("Date,Time (PT)", "2026-03-01,23:50", "2026-03-01,01:30")
    assert "--dates gaming" in read.message(text)


@pytest.mark.parametrize("heading", ["Date,Trading Date", "Printed,Business Day"])
def test_a_count_goes_by_its_gaming_date(read, heading):
    text = log("2026-03-02,2026-03-01,CD1,5", header=f"{heading},table,drop")
    assert read.contents(text) == [("CD1", "2026-03-01", {"drop": 500})]


def test_a_second_box_is_no_duplicate(read):
    text = log("2026-03-01,CD1,5,1", "2026-03-01,CD1,5,2", header="day,table,drop,Box")
    assert "only the unknown column 'Box' tells the rows apart" in read.message(text)


def test_cells_that_an_export_guards_or_fills_with_null(read):
    guarded = f'="{AT}",="CD1",="1",="ante",="P1",="5.00",NULL,NULL,,'
    text = log(guarded, row("end", "NULL", "NULL", "-"))
    assert read.contents(text) == read.contents(log(row("ante", "P1", "5"), row("end")))
    assert read.entries(log(row("cash-out", "P1", "5", table="Cage")))[0].table == ""


def test_a_zone_is_obeyed_inside_hands(read):
    lines = [f"{line},UTC" for line in (row("ante", "P1", "5"), row("end"))]
    [(*_, rows)] = read.contents(log(*lines, header=f"{HEADER},TZ"))
    assert {step.at for step in rows} == {"2026-03-01T12:00:00-08:00"}


@pytest.mark.parametrize(
    ("heading", "cell", "words"),
    [
        ("Time (AEST)", AT, "'AEST' is not a time zone that is known"),
        ("Time,TZ", "2026-07-01 20:00,EST", "not one moment in EST"),
        ("Time,Zone", f"{AT},CET", "'CET' is not a time zone that is known"),
        ("Time,Offset", f"{AT},-300", "'-300' is not a time zone that is known"),
        ("Date,Time,AM/PM", "2026-03-01,8:30,PM", "twelve hours out"),
        ("Time (ET)", "2026-11-01 01:30", "not one moment in ET"),
        ("Time", f"{YEAR}-03-01 20:00", "--date-order ymd or dmy"),
        ("Time", f"{YEAR}.03.01 20:00", "--date-order ymd or dmy"),
    ],
)
def test_times_that_are_not_settled(read, heading, cell, words):
    assert words in read.message(fills(heading, cell))


def test_short_years(read):
    assert times(read, fills("Time", "26-03-01 20:00"), date_order="ymd")[0][:10] == "2026-03-01"
    assert times(read, fills("Time", "26-03-01 20:00"), date_order="dmy")[0][:10] == "2001-03-26"
    settled = fills("Time", f"25/03/{YEAR} 20:00", f"13/03/{YEAR} 20:00")
    assert times(read, settled)[0][:10] == f"20{YEAR}-03-25"
    assert "ymd" in read.message(log(f"{YEAR}/03/01,CD1,5", header="day,table,drop"))


@pytest.mark.parametrize(
    ("cell", "player"),
    [
        *((cell, "Bo Yu") for cell in ("Bo\xa0Yu", "Bo  Yu", "Bo\u202fYu", "\u200eBo Yu\u200b")),
        *((cell, "O'Day-Li") for cell in ("O’Day‑Li", "OʼDay–Li", "O'Da\xady-Li")),
        *((cell, "00417") for cell in ('="00417"', "'00417", "００４１７")),
        *((cell, "1417") for cell in ('"1,417"', "1417.00", "=1417", "'1417'", "1417_x000D_")),
        ("O&#39;Day\x7f", "O'Day"),
        ("'P01", "P01"),
        ("#12", "#12"),
        ("Nan", "Nan"),
    ],
)
def test_one_player_however_typed(read, cell, player):
    assert read.entries(log(buy_in(player=cell)))[0].row.player == player


@pytest.mark.parametrize(
    "cell", ["#N/A", "#REF!", "#DIV/0!", "#NAME?", "#####", "Err:502", "#Н/Д", "JosÃ©", "Å½ofie"]
)
def test_an_error_is_no_id(read, cell):
    for column in ("player", "ref", "dealer"):
        assert cell in read.message(log(buy_in(**{column: cell})))


@pytest.mark.parametrize(
    "ref", ["-", "--", "N/A", "none", "NULL", "?", "0.0", "\\N", "(blank)", "No slip"]
)
def test_a_placeholder_is_no_ref(read, ref):
    slips = read.entries(log(buy_in(ref=ref), buy_in(ref=ref)))
    assert [(slip.row.ref, slip.repeat) for slip in slips] == [("", 1), ("", 2)]


@pytest.mark.parametrize(
    ("heading", "plain", "mark"),
    [
        ("Status", "OK", "VOID"),
        ("Flag", "", "Cancelled"),
        ("Voided", "N", "Y"),
        ("Status", "Paid", "VOID - duplicate"),
        ("Valid", "Y", "N"),
        ("Ccy", "USD", "EUR"),
        ("Unit", "each", "CAD"),
        ("Paid By", "cash", "Wire"),
    ],
)
def test_a_mark_is_refused_until_the_house_says_what_it_means(read, heading, plain, mark):
    cells = {"time": AT, "table": "CD1", "action": "fill", "amount": 5}
    for text in (
        log(f"{buy_in()},{plain}", f"{buy_in()},{mark}", header=f"{HEADER},{heading}"),
        log(
            f"2026-03-01,CD1,5,{plain}",
            f"2026-03-02,CD1,5,{mark}",
            header=f"day,table,drop,{heading}",
        ),
        "".join(f"{json.dumps(cells | {heading: each})}\n" for each in (plain, mark)),
    ):
        assert f'"{heading}" = {{ "{mark}" = "skip" }}' in read.message(text)
        for meaning, entries in (("book", 2), ("skip", 1)):
            house = house_with(marks={heading.lower(): {mark.lower(): meaning}})
            assert len(read.contents(text, house=house)) == entries
        assert f"left out rows whose {heading} is {mark}" in " ".join(read.notices)


def test_counts_by_shift_need_shifts_in_the_house_file(read):
    header = "day,shift,table,opener,closer"
    problems = read.problems(log("2026-03-01,Day,CD1,5,", "1 Mar 2026,Swing,cd1,5,", header=header))
    assert ["the house file has no shifts" in problem.cause for problem in problems] == [True] * 2
    assert not read.problems(log("2026-03-01,Day,CD1,5,", "2026-03-01,Grave,CD1,,6", header=header))


def test_the_accounting_dash_is_zero_and_a_floats_noise_is_nothing(read):
    line = "2026-03-01,DY1,0.30000000000000004,4.5999999999999996, $-   ,,1004.60000000002"
    [(_, _, cells)] = read.contents(log(line, header=COUNT_HEADER))
    assert cells == {"opener": 30, "closer": 460, "drop": 0, "jackpot": 100_460}


def test_slips_need_only_their_own_columns(read):
    assert (
        read.entries(log(f"{AT},cash-out,Al,5", header="time,action,player,amount"))[0].table == ""
    )
    assert "no player column" in read.message(log(f"{AT},CD1,tip,5", header=f"time,{SLIPS}"))
    header = "time,Station,action,player,amount"
    assert "no table column" in read.message(log(f"{AT},CD1,buy-in,Al,5", header=header))
    assert not read.problems(log(f"{AT},2,cash-out,Al,5", header=header))


def test_lines_that_are_quoted_whole(read):
    clean = log(buy_in('"1,000.00"'))
    quoted = "".join('"{}";;\n'.format(line.replace('"', '""')) for line in clean.splitlines())
    assert read.contents(quoted) == read.contents(clean)
    assert "Text to Columns" in read.message(workbook({"Log": [[HEADER], [buy_in()]]}))


def test_a_web_page_is_called_one(read):
    assert "web page" in read.message("<!DOCTYPE html>\n<table><tr><td>time</td></tr></table>")


NAMES = ["time", "table", "action", "amount"]


def fill(when=AT, table="CD1", amount=5):
    return [when, table, "fill", amount]


def edited(change, sheets):
    book = openpyxl.load_workbook(io.BytesIO(workbook(sheets)))
    change(book)
    book.save(data := io.BytesIO())
    return data.getvalue()


def test_a_hidden_sheet_is_read_only_when_asked_for(read):
    def hide(book):
        book["Sample"].sheet_state = "hidden"

    data = edited(hide, {"Log": [NAMES, fill()], "Sample": [NAMES, fill(amount=9)]})
    assert read.entries(data)[0].row.amount == 500
    assert "did not read the hidden sheet 'Sample'" in " ".join(read.notices)
    data = edited(hide, {"Cover": [["March"]], "Sample": [NAMES, fill(amount=9)]})
    assert "hidden sheet 'Sample'" in read.problems(data)[-1].cause
    assert read.entries(data, sheet="Sample")[0].row.amount == 900


def test_unread_sheets_are_named_and_merged_cells_filled(read):
    def change(book):
        book["Log"].merge_cells("B2:B3")
        book["Log"].merge_cells("D4:D5")

    data = edited(
        change, {"Log": [NAMES, *[fill(table="DY1")] * 2, *[fill()] * 2], "Page 2": [fill()]}
    )
    *slips, with_no_amount = read.entries(data)
    assert [slip.table for slip in slips] == ["DY1", "DY1", "CD1"]
    assert "needs an amount" in with_no_amount.problems[0].cause
    assert "the sheet 'Page 2'" in read.notices[1]


def test_dates_that_a_spreadsheet_swapped(read):
    def sheet(typed):
        rows = [fill(datetime.fromisoformat(typed)), fill("13/03/2026 20:00")]
        return workbook({"Log": [NAMES, *rows]})

    assert "swapped the day and month of 3 December" in read.message(sheet("2026-12-03 20:00"))
    assert len(read.contents(sheet("2026-03-12 20:00"))) == 2


def test_a_workbook_whose_parts_are_at_its_root(read):
    old, data = zipfile.ZipFile(io.BytesIO(workbook({"Log": [NAMES, fill()]}))), io.BytesIO()
    with zipfile.ZipFile(data, "w") as new:
        for name in old.namelist():
            new.writestr(name.removeprefix("xl/"), old.read(name).replace(b"xl/", b""))
    assert read.entries(data.getvalue())[0].row.amount == 500
