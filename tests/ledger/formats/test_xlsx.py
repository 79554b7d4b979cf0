import io
from dataclasses import replace
from datetime import datetime

import pytest
from openpyxl import load_workbook

from cli.render import report_bytes
from domain.problems import Refused
from ledger.formats import xlsx
from ledger.formats.text import plain
from projections.report import Column, money, tabulate
from tests.ledger.formats.samples import HOSTILE, by_day, every_kind, players, texts


@pytest.fixture(autouse=True, params=["in memory", "spooled"])
def _either_way_of_writing(request, monkeypatch):
    if request.param == "spooled":
        monkeypatch.setattr(xlsx, "_MOST_ROWS_IN_MEMORY", 0)


def read_back(report, **options):
    return load_workbook(io.BytesIO(report_bytes(report, "xlsx")), **options)


def test_cells_have_their_real_types_and_totals_their_values():
    march = [datetime.fromisoformat(f"2026-03-0{rest}") for rest in ("1", "1T20:15", "2")]
    assert list(read_back(every_kind(), data_only=True).active.values) == [
        ("table", "day", "at", "win", "hold", "closed"),
        ("007", march[0], march[1], -12.5, 18.25, True),
        ("Zoë", march[2], None, 1000, None, False),
        ("Total", None, None, 987.5, None, None),
    ]


def test_a_workbook_does_not_say_when_it_was_written_so_an_unchanged_one_is_recognised():
    properties = read_back(every_kind()).properties
    assert (properties.created.year, properties.modified.year) == (1980, 1980)


def test_a_column_in_which_nothing_is_known_has_no_total():
    report = tabulate(
        "Awards", [Column("player"), money("amount"), money("was")], [["P1", 500, None]]
    )
    assert list(read_back(report, data_only=True).active.values)[-1] == ("Total", 5, None)


def test_the_sheet_is_ready_to_work_in():
    book = read_back(every_kind())
    sheet = book["Win"]
    assert (sheet.freeze_panes, sheet.auto_filter.ref) == ("B2", "A1:F3")
    assert sheet["D4"].value == "=SUBTOTAL(109,D2:D3)"
    assert sheet["D2"].number_format == sheet["D4"].number_format == "#,##0.00"
    assert "-0800" in sheet["C2"].number_format
    assert sheet.column_dimensions["D"].width > len("1,000.00")
    assert list(book["Notes"].values) == [("Win: March",), ("Hold is win over drop.",)]


def test_a_pack_has_a_sheet_for_each_report_and_for_its_subtotals():
    content = xlsx.pack_bytes({"Master": by_day(), "Players": players()})
    book = load_workbook(io.BytesIO(content), data_only=True)
    assert book.sheetnames == ["Master", "Players", "Notes", "Master by table"]
    assert book["Master"].max_row == 6
    assert list(book["Master by table"].values) == [
        ("table", "win", "drop", "hold"),
        ("BJ1", 100, 400, 25),
        ("BJ2", 57, 100, 50),
        ("Total", 157, 500, 30),
    ]
    assert [cell.value for cell in book["Notes"]["A"]] == ["Win & hold", None, "Player balances"]


def test_text_is_never_a_formula_a_link_or_markup():
    values = [*HOSTILE, "https://example.com"]
    cells = read_back(texts(values)).active["A"][1:]
    assert [cell.value.rstrip() for cell in cells] == [plain(value) for value in values]
    assert {(cell.data_type, cell.hyperlink) for cell in cells} == {("s", None)}


@pytest.mark.parametrize("title", ["", "[a]/b", "notes", "x" * 40, "long title " * 9, "\x00"])
def test_any_title_gives_a_workbook_even_with_no_rows(title):
    sheet = read_back(replace(players([]), title=title)).active
    assert (sheet.max_row, sheet["A1"].value) == (1, "player")


def test_more_rows_than_excel_holds_are_refused():
    report = tabulate("", [money("win")], [[1]])
    with pytest.raises(Refused, match="form='csv'"):
        report_bytes(replace(report, rows=report.rows * 1_048_575), "xlsx")
