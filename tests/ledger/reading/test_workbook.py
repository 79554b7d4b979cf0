import io
import zipfile
from datetime import datetime

import openpyxl
import pytest
from openpyxl.cell.rich_text import CellRichText, TextBlock
from openpyxl.cell.text import InlineFont
from openpyxl.styles import Font

from tests.ledger.reading.forms import workbook
from tests.ledger.reading.helpers import COUNT_HEADER, HEADER

NAMES = HEADER.split(",")
EVENING = datetime.fromisoformat("2026-03-01 20:00:02")
MIDNIGHT = datetime.fromisoformat("2026-03-02")


def fill(amount):
    return [EVENING, "CD1", "", "fill", "", amount]


def edited(change):
    book = openpyxl.load_workbook(io.BytesIO(workbook({"Log": [NAMES, fill(5)]})))
    change(book.active)
    book.save(data := io.BytesIO())
    return data.getvalue()


@pytest.mark.parametrize("date_1904", [False, True])
def test_typed_cells_on_a_later_sheet(read, date_1904):
    rows = [
        NAMES,
        [EVENING, "CD1", 1001.0, "ante", 42, 5.1],
        [EVENING, "CD1", "1001", "fee", "42", ("=0.1+0.2", 0.1 + 0.2)],
        [EVENING, "CD1", "1001", "bet", "42", ("=1004.6-1000", 1004.6 - 1000)],
        [MIDNIGHT, "CD1", 1001, "end"],
    ]
    indented = [[], *(["", *cells] for cells in rows)]
    [hand] = read.entries(workbook({"Cover": [["March"]], "Log": indented}, date_1904=date_1904))
    assert hand.label == "1001"
    assert [(row.at, row.player, row.amount, row.line) for row in hand.rows] == [
        ("2026-03-01T20:00:02-08:00", "42", 510, 3),
        ("2026-03-01T20:00:02-08:00", "42", 30, 4),
        ("2026-03-01T20:00:02-08:00", "42", 460, 5),
        ("2026-03-02T00:00:00-08:00", "", None, 6),
    ]


@pytest.mark.parametrize(
    ("cells", "words"),
    [
        (fill(1.005), "fraction of a cent"),
        ([*fill(5), "", 1.9143e18], "digits are lost"),
        ([46082.5, *fill(5)[1:]], "serial number"),
        ([MIDNIGHT.date(), *fill(5)[1:]], "has no time of day"),
        (fill(("=1/0", "#DIV/0!")), "holds an error"),
        ([*fill(5), "", "", "", "x" * 10_001], "limit of 10,000 characters"),
    ],
)
def test_refused_cells(read, cells, words):
    [problem] = read.problems(workbook({"Log": [NAMES, cells]}))
    assert (problem.file, problem.line) == ("play.csv", 2)
    assert words in problem.cause


def test_number_cells_say_nothing_of_the_decimal_mark_in_text(read):
    assert "--decimal-mark" in read.message(workbook({"Log": [NAMES, fill(5.25), fill("1.000")]}))


def test_an_error_in_a_count_is_not_an_empty_cell(read):
    rows = [COUNT_HEADER.split(","), [MIDNIGHT, "CD1", 5, ("=NA()", "#N/A")]]
    assert "holds an error" in read.message(workbook({"Counts": rows}))


def test_a_formula_that_was_never_calculated(read):
    assert "no stored value" in read.message(edited(lambda sheet: sheet.cell(2, 6, "=2+3")))


def test_two_logs_need_the_sheet_named(read):
    data = workbook({"Mon": [NAMES, fill(1)], "Tue": [NAMES, fill(2)], "Wed": [NAMES]})
    assert "Mon, Tue. Import them one at a time, naming each with --sheet" in read.message(data)
    assert read.entries(data, sheet="tue")[0].row.amount == 200


@pytest.mark.parametrize("corner", [(1_048_576, 16_384), (2_500, 10_000)])
def test_a_far_cell_cannot_exhaust_memory(read, corner):
    assert "over the limit" in read.message(edited(lambda sheet: sheet.cell(*corner, "x")))


def test_a_zip_bomb_is_refused_unopened(read, monkeypatch):
    monkeypatch.setattr("ledger.reading.limits.MOST_WORKBOOK_BYTES", 1_000_000)
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("xl/workbook.xml", " " * 1_000_001)
    assert "unpacks to over the limit of 1 MB" in read.message(data.getvalue())


def test_a_cut_workbook(read):
    assert "damaged or cut off" in read.message(workbook({"Log": [NAMES]})[:-200])


def test_xlsb_is_refused_with_a_way_out(read):
    with zipfile.ZipFile(data := io.BytesIO(), "w") as archive:
        archive.writestr("xl/workbook.bin", b"")
    assert "save it as xlsx" in read.message(data.getvalue())


def hide(sheet):
    sheet.row_dimensions[3].hidden = True


def flatten(sheet):
    sheet.row_dimensions[3].height = 0.1


def strike(sheet):
    sheet["F3"].font = Font(strike=True)


def strike_part(sheet):
    sheet["B3"] = CellRichText("C", TextBlock(InlineFont(strike=True), "D1"))


@pytest.mark.parametrize(
    ("change", "option"),
    [(hide, "hidden"), (flatten, "hidden"), (strike, "struck_out"), (strike_part, "struck_out")],
)
def test_a_hidden_or_struck_out_row_is_refused_until_a_person_decides(read, change, option):
    data = edited(lambda sheet: (sheet.append(fill(7)), change(sheet)))
    message = read.message(data)
    assert "line 3: this row is" in message
    assert f"--{option.replace('_', '-')}-rows skip" in message
    for choice, amounts in (("skip", [500]), ("book", [500, 700])):
        slips = read.entries(data, **{f"{option}_rows": choice})
        assert [slip.row.amount for slip in slips] == amounts
