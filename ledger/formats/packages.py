"""The journal in the import layouts of accounting packages, from rows drawn with classes."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from datetime import date
from decimal import Decimal
from itertools import groupby
from operator import itemgetter
from typing import Any, NamedTuple

from ledger.formats.csv import csv_lines
from projections.report import Column, Report

_Line = Mapping[str, Any]
_SOURCE = "pitledger"


class Layout(NamedTuple):
    cells: Mapping[str, Callable[[_Line], Any]]  # by heading
    most_lines: int | None = None  # in one file


def _day(line: _Line) -> date:
    return date.fromisoformat(line["day"])


def _described(line: _Line) -> str:
    return ", ".join(filter(None, (line["description"], line["table"])))


LAYOUTS = {
    "quickbooks": Layout(
        {
            "Journal No.": itemgetter("journal"),
            "Journal Date": lambda line: f"{_day(line):%m/%d/%Y}",
            "Account Name": itemgetter("account"),
            "Description": itemgetter("description"),
            "Debits": lambda line: line["debit"] or None,
            "Credits": lambda line: line["credit"] or None,
            "Class": itemgetter("table"),
        }
    ),
    "xero": Layout(
        {
            "*Narration": lambda line: f"{line['description']} ({line['journal']})",
            "*Date": itemgetter("day"),  # year first, which no region can read as another day
            "Description": _described,
            "*AccountCode": itemgetter("account"),
            "*TaxRate": lambda line: "Tax Exempt",
            "*Amount": itemgetter("amount"),
            "TrackingName1": lambda line: line["table"] and "Table",
            "TrackingOption1": itemgetter("table"),
        },
        most_lines=299,  # 300 with the headings
    ),
    "aicpa": Layout(
        {
            "Journal_ID": itemgetter("journal"),
            "Journal_ID_Line_Number": itemgetter("line"),
            "JE_Line_Description": _described,
            "Business_Unit_Code": itemgetter("table"),
            "Effective_Date": itemgetter("day"),
            "Fiscal_Year": lambda line: _day(line).year,
            "GL_Account_Number": itemgetter("account"),
            "Amount": lambda line: abs(line["amount"]),
            "Amount_Credit_Debit_Indicator": lambda line: "D" if line["debit"] else "C",
            "Amount_Currency": lambda line: "USD",
            "JE_Header_Description": itemgetter("description"),
            "Source": lambda line: _SOURCE,
            "Entered_By": lambda line: _SOURCE,  # each line sums many people's entries
            "Entered_Date": lambda line: line["recorded_at"][:10],
            "Entered_Time": lambda line: line["recorded_at"][11:19],
            "Period": lambda line: f"M{_day(line).month}",
        }
    ),
}


def package_files(journal: Report, layout: Layout, *, split: bool = True) -> list[bytes]:
    """One file, or as many as the package's limit calls for, each of whole balanced journals."""
    most = (split and layout.most_lines) or len(journal)
    files: list[list[_Line]] = [[]]
    for _, lines in groupby(journal, key=itemgetter("journal")):
        for part in _balanced_parts(list(lines), most):
            if len(files[-1]) + len(part) > most:
                files.append([])
            files[-1] += ({**line, "line": number} for number, line in enumerate(part, 1))
    return [_csv(lines, layout) for lines in files]


def _balanced_parts(lines: Sequence[_Line], most: int) -> Iterator[Sequence[_Line]]:
    """A journal too long for a file is cut into parts, which share its largest line."""
    if len(lines) <= most:
        yield lines
        return
    largest = max(lines, key=lambda line: abs(line["amount"]))
    rest = [line for line in lines if line is not largest]
    for number, start in enumerate(range(0, len(rest), most - 1), 1):
        part = rest[start : start + most - 1]
        if share := -sum((line["amount"] for line in part), Decimal(0)):
            part.append({**largest, "amount": share})
        yield [{**line, "journal": f"{line['journal']}, part {number}"} for line in part]


def _csv(lines: Iterable[_Line], layout: Layout) -> bytes:
    rows = ({heading: cell(line) for heading, cell in layout.cells.items()} for line in lines)
    return "".join(csv_lines(list(map(Column, layout.cells)), rows)).encode()
