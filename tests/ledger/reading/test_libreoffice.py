"""Files that a real spreadsheet has opened and saved."""

import csv
import shutil
import subprocess
from datetime import datetime

import openpyxl
import pytest
from openpyxl.styles import Font

from ledger.reading.templates import write_templates
from tests.ledger.reading.helpers import EXAMPLE

FORMATS = ("xlsx", "xls", "ods", "csv")


def fill_in(template, example):
    book = openpyxl.load_workbook(template)
    columns = [cell.value for cell in book.active[1]]
    for row in csv.DictReader(example.read_text().splitlines()):
        book.active.append([typed(column, row.get(column)) for column in columns])
    book.save(template)


def typed(column, text):
    if text and column in ("time", "day"):
        return datetime.fromisoformat(text)
    return float(text) if text and "." in text else text or None


def write_awkward(path):
    book = openpyxl.Workbook()
    sheet = book.active
    sheet.append(["day", "table", "drop"])
    for cells in (
        ["2026-03-01", "CD1", 1],
        ["2026-03-02", None, 2],
        ["2026-03-03", "CD1", "=NA()"],
        ["2026-03-04", "CD1", 4],
    ):
        sheet.append(cells)
    sheet.merge_cells("B2:B3")
    sheet.row_dimensions[3].hidden = True
    sheet["C5"].font = Font(strike=True)
    book.save(path)


@pytest.fixture(scope="module")
def saved(tmp_path_factory):
    """A folder for each format, with the example, the filled templates and an awkward sheet."""
    if not (program := shutil.which("soffice")):
        pytest.skip("LibreOffice is not installed")
    folder = tmp_path_factory.mktemp("libreoffice")
    write_templates(folder, "xlsx")
    for name in ("play", "counts"):
        fill_in(folder / f"{name}.xlsx", EXAMPLE / f"{name}.csv")
        shutil.copy(EXAMPLE / f"{name}.csv", folder / f"example-{name}.csv")
    write_awkward(folder / "awkward.xlsx")
    sources = [*folder.glob("*.xlsx"), *folder.glob("*.csv")]
    profile = f"-env:UserInstallation={(folder / 'profile').as_uri()}"
    for form in FORMATS:
        options = ["--headless", "--convert-to", form, "--outdir", folder / form]
        subprocess.run([program, profile, *options, *sources], check=True, capture_output=True)
    return folder


def test_the_example_and_the_templates_read_the_same_however_saved(read, saved):
    for name in ("play", "counts"):
        expected = read.contents((EXAMPLE / f"{name}.csv").read_bytes())
        for form in FORMATS:
            for stem in (name, f"example-{name}"):
                assert read.contents((saved / form / f"{stem}.{form}").read_bytes()) == expected
    for form in FORMATS[:3]:
        data = (saved / form / f"awkward.{form}").read_bytes()
        causes = [(problem.line, problem.cause[:22]) for problem in read.problems(data)]
        assert (form, causes) == (
            form,
            [
                (3, "this row is hidden"),
                (4, "a cell holds an error,"),
                (5, "this row is struck out"),
            ],
        )
        first, second, _ = read.entries(data, hidden_rows="book", struck_out_rows="skip")
        assert (first.table, second.table) == ("CD1", "CD1")
