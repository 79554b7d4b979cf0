"""The journal in the import layouts of accounting packages."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from datetime import date
from decimal import Decimal
from itertools import groupby
from operator import itemgetter
from typing import Any, NamedTuple

from ledger.formats.csv import csv_lines
from projections.report import Column
from projections.reports.accounts.journal import JournalReport

RECEIVABLES, BANK = "Assets:Receivables", "Assets:Bank"
# QuickBooks wants a customer on each receivable line. A line sums many patrons' markers.
MARKER_CUSTOMER = "Marker patrons"
_SOURCE = "pitledger"
_MOST_UNIT_CHARACTERS = 25
_MONTHS = ("Jan", "Feb", "Mar", "Apr", "May", "Jun", "Jul", "Aug", "Sep", "Oct", "Nov", "Dec")

_Line = Mapping[str, Any]  # a row of the journal, with `line`, `casino` and `is_receivable`


class Package(NamedTuple):
    title: str
    cells: Mapping[str, Callable[[_Line], Any]]  # how to fill each column, by its heading
    most_lines: int | None = None  # in one file, not counting the headings
    takes_numbers: bool = True  # whether an account may be given by its number
    own_accounts: Sequence[str] = ()  # ours, for which it needs clearing accounts


def _day(line: _Line) -> date:
    return date.fromisoformat(line["day"])


def _day_in_words(line: _Line) -> str:
    """Such as 01 Jan 2026, which no region reads as another day."""
    day = _day(line)
    return f"{day.day:02} {_MONTHS[day.month - 1]} {day.year}"


def _described(line: _Line) -> str:
    return ", ".join(filter(None, (line["description"], line["table"])))


PACKAGES = {
    "quickbooks": Package(
        "QuickBooks",
        {
            "Journal No.": itemgetter("journal"),
            "Journal Date": lambda line: f"{_day(line):%m/%d/%Y}",
            "Account Name": itemgetter("account"),
            "Description": itemgetter("description"),
            "Debits": lambda line: line["amount"] if line["amount"] > 0 else None,
            "Credits": lambda line: -line["amount"] if line["amount"] < 0 else None,
            "Class": itemgetter("table"),
            "Name": lambda line: MARKER_CUSTOMER if line["is_receivable"] else None,
        },
        most_lines=999,
        takes_numbers=False,
    ),
    "xero": Package(
        "Xero",
        {
            "*Narration": lambda line: f"{line['description']} ({line['journal']})",
            "*Date": _day_in_words,
            "Description": _described,
            "*AccountCode": itemgetter("account"),
            "*TaxRate": lambda line: "Tax Exempt",
            "*Amount": itemgetter("amount"),
            "TrackingName1": lambda line: line["table"] and "Table",
            "TrackingOption1": itemgetter("table"),
            "TrackingName2": lambda line: None,
            "TrackingOption2": lambda line: None,
        },
        most_lines=299,
        own_accounts=(BANK, RECEIVABLES),
    ),
    "aicpa": Package(
        "AICPA",
        {
            "Journal_ID": itemgetter("journal"),
            "Journal_ID_Line_Number": itemgetter("line"),
            "JE_Line_Description": _described,
            "Business_Unit_Code": lambda line: line["casino"][:_MOST_UNIT_CHARACTERS].strip(),
            "Effective_Date": itemgetter("day"),
            "Fiscal_Year": lambda line: _day(line).year,
            "GL_Account_Number": itemgetter("account"),
            "Amount": lambda line: abs(line["amount"]),
            "Amount_Credit_Debit_Indicator": lambda line: "D" if line["amount"] > 0 else "C",
            "Amount_Currency": lambda line: "USD",
            "JE_Header_Description": itemgetter("description"),
            "Source": lambda line: _SOURCE,
            "Entered_By": lambda line: _SOURCE,  # each line sums many people's entries
            "Entered_Date": lambda line: line["recorded_at"][:10],
            "Entered_Time": lambda line: line["recorded_at"][11:19],
            "Period": lambda line: f"M{_day(line).month}",
        },
    ),
}


def package_files(journal: JournalReport, package: Package, *, split: bool = True) -> list[bytes]:
    """As many files as the package's limit calls for. Every transaction in a file balances."""
    most = (split and package.most_lines) or len(journal)
    receivables = journal.names.get(RECEIVABLES, RECEIVABLES)
    rows = (
        {**row, "casino": journal.casino, "is_receivable": row["account"] == receivables}
        for row in journal
    )
    files: list[list[_Line]] = [[]]
    for _, lines in groupby(rows, key=itemgetter("journal")):
        for part in _balanced_parts(list(lines), most):
            if len(files[-1]) + len(part) > most:
                files.append([])
            files[-1] += ({**line, "line": number} for number, line in enumerate(part, 1))
    return [_csv(lines, package) for lines in files]


def _balanced_parts(lines: Sequence[_Line], most: int) -> Iterator[Sequence[_Line]]:
    """Cut a transaction that is too long for a file. A share of its largest line balances each."""
    if len(lines) <= most:
        yield lines
        return
    largest = max(lines, key=lambda line: abs(line["amount"]))
    rest = [line for line in lines if line is not largest]
    for number, start in enumerate(range(0, len(rest), most - 1), 1):
        part = rest[start : start + most - 1]
        if share := -sum((line["amount"] for line in part), Decimal(0)):
            part.append({**largest, "amount": share})
        yield [{**line, "journal": f"{line['journal']}-{number}"} for line in part]


def _csv(lines: Iterable[_Line], package: Package) -> bytes:
    rows = ({heading: cell(line) for heading, cell in package.cells.items()} for line in lines)
    return "".join(csv_lines(list(map(Column, package.cells)), rows)).encode()
