import csv
import io
from decimal import Decimal

from ledger.formats.packages import PACKAGES, package_files
from projections.reports.accounts.journal import JournalReport


def quickbooks(*lines, names=None):
    same = {"day": "2026-03-01", "journal": "20260301-1", "description": "Markers", "table": None}
    rows = [{**same, "account": account, "amount": Decimal(amount)} for account, amount in lines]
    files = package_files(JournalReport("", [], rows, names=names or {}), PACKAGES["quickbooks"])
    return [list(csv.DictReader(io.StringIO(content.decode()))) for content in files]


def test_only_a_receivable_line_names_a_customer():
    [rows] = quickbooks(("Owed", 5), ("Assets:Tray", -5), names={"Assets:Receivables": "Owed"})
    assert [row["Name"] for row in rows] == ["Marker patrons", ""]


def test_a_journal_too_long_for_a_file_is_cut_into_parts_that_balance():
    files = quickbooks(*[("Assets:Tray", 2)] * 1200, ("Equity:Opening", -2400))
    assert [len(rows) for rows in files] == [999, 203]
    assert [rows[-1]["Credits"] for rows in files] == ["1996", "404"]
    assert [rows[0]["Journal No."] for rows in files] == ["20260301-1-1", "20260301-1-2"]
