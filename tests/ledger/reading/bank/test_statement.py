"""Statements in the shapes that banks export."""

from datetime import date

import pytest
import xlsxwriter

from domain.problems import Refused
from ledger import Ledger
from ledger.reading import ReadOptions
from ledger.reading.bank.statement import read_statement
from tests.support import EXAMPLE

LINES = [("2026-03-02", 1250_00, None), ("2026-03-14", -300_50, "1041")]
WITH_BALANCES = {
    "titles, newest first, two columns": """\
Example Bank
Account,****1234
Statement period:,03/01/2026 to 03/31/2026
Beginning Balance: $1,000.00

Posting Date,Description,Check #,Withdrawals,Deposits,Balance
03/14/2026,CHECK,1041,$300.50,,"$1,949.50"
03/02/2026,DEPOSIT,,,"$1,250.00","$2,250.00"
Total,,,300.50,"1,250.00",
Ending balance,,,,,"1,949.50"
Member FDIC
""".replace("Beginning Balance: $1,000.00", '"Beginning Balance: $1,000.00"'),
    "a summary above, and a dated opening": """\
Description,,Summary Amt.
Beginning balance as of 03/01/2026,,"1,000.00"
Total credits,,"1,250.00"
Ending balance as of 03/31/2026,,"1,949.50"

Date,Description,Ref,Amount,Running Bal.
03/01/2026,Beginning balance as of 03/01/2026,,,"1,000.00"
03/02/2026,DEPOSIT,,"1,250.00","2,250.00"
03/14/2026,CHECK,1041,(300.50),"1,949.50"
""",
    "spare commas, and a pending line": """\
Details,Posting Date,Description,Amount,Type,Balance,Check or Slip #,Status
DEBIT,03/15/2026,CARD,-9.00,DEBIT_CARD, ,,Pending,
CHECK,03/14/2026,CHECK 1041,-300.50,CHECK_PAID,1949.50,1041,Posted,
DSLIP,03/02/2026,DEPOSIT,1250.00,DEPOSIT,2250.00,,Posted,
""",
    "semicolons, day first": """\
Date;Narrative;Reference;Amount (USD);Balance
02.03.2026;DEPOSIT;;+1.250,00;2.250,00
14.03.2026;CHECK;1041;300,50-;1.949,50
""",
    "balances as lines with amounts": """\
date,description,ref,amount
2026-03-01,Opening balance,,1000.00
2026-03-02,DEPOSIT,,1250
2026-03-14,CHECK,1041,-300.5
2026-03-31,Closing balance,,1949.50""",
}
WITHOUT_BALANCES = {
    "a column that says which way": """\
Transaction Date,Memo,Serial Number,Amount,Credit or Debit
3/2/26 9:14 AM,DEPOSIT,0,1250.00,Credit
3/14/26 4:00 PM,CHECK,="1041",300.50,Debit
""",
    "DR and CR": "Date,Payee,No,Amount\n2 Mar 2026,A,,1250.00 CR\n14 Mar 2026,B,1041,300.50DR\n",
    "negative debits": "Date,Check,Debit,Credit\n20260302,,0.00,1250\n20260314,1041,-300.50,0.00\n",
    "a shop": "date,name,ref,amount\n2026-03-02,,,1250\n2026-03-14,New Balance Co,1041,-300.50\n",
}


@pytest.fixture(scope="module")
def read(tmp_path_factory):
    folder = tmp_path_factory.mktemp("bank")
    with Ledger(folder / "pitledger.db", by="Ana") as ledger:
        ledger.setup(EXAMPLE / "bank" / "house.toml")
        with ledger._session.books() as books:
            house = books.house

    def read(text=None, path=folder / "bank.csv", **options):
        if text is not None:
            path.write_text(text, encoding="utf-8")
        return read_statement(path, house, ReadOptions(**options), "2026-06-01")[0]

    return read


def lines_of(file):
    return sorted((line.date, line.amount, line.ref) for _, line in file.lines)


@pytest.mark.parametrize("name", [*WITH_BALANCES, *WITHOUT_BALANCES])
def test_each_shape_gives_the_same_lines(read, name):
    file = read((WITH_BALANCES | WITHOUT_BALANCES)[name])
    assert lines_of(file) == LINES
    balances = (1000_00, 1949_50) if name in WITH_BALANCES else (None, None)
    assert (file.summary.opening, file.summary.closing) == balances


@pytest.mark.parametrize("name", list(WITH_BALANCES)[:2])
def test_the_period_is_taken_from_the_titles(read, name):
    summary = read(WITH_BALANCES[name]).summary
    assert (summary.first, summary.last, summary.states_period) == (
        "2026-03-01",
        "2026-03-31",
        True,
    )


def test_a_workbook(read, tmp_path):
    with xlsxwriter.Workbook(tmp_path / "bank.xlsx", {"default_date_format": "mm/dd/yy"}) as book:
        book.add_worksheet("About").write(0, 0, "Example Bank")
        rows = [
            ["Opening balance", 1000],
            ["Date", "Description", "Check No", "Amount"],
            [date(2026, 3, 14), "CHECK", 1041, -300.5],
            [date(2026, 3, 2), "DEPOSIT", None, 1250],
        ]
        sheet = book.add_worksheet("Activity")
        for number, row in enumerate(rows):
            sheet.write_row(number, 0, row)
    file = read(path=tmp_path / "bank.xlsx")
    assert (lines_of(file), file.summary.closing) == (LINES, 1949_50)


def test_one_days_balances_settle_the_opening_in_either_order(read):
    rows = ["2026-03-02,5.00,105.00", "2026-03-02,7.00,112.00", "2026-03-02,-1.00,111.00"]
    for listed in (rows, rows[::-1]):
        assert read("\n".join(["date,amount,balance", *listed])).summary.opening == 100_00


def test_a_card_number_is_kept_out_of_the_log(read):
    [(_, line)] = read("date,description,amount\n2026-03-02,PAID 4111 1111 1111 1111,-5\n").lines
    assert line.description == "PAID [hidden]"


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("date,amount\n03/02/2026,5\n", "may have the month or the day first"),
        ("date,amount,balance\n2026-03-02,5,105\n2026-03-03,5,100\n", "line 3: the balance on"),
        ("Opening balance,1\nClosing balance,9\ndate,amount\n2026-03-02,5\n", "make 6.00, but"),
        ("date,amount,type\n2026-03-02,5,ACH\n", "'ACH' does not say which way"),
        ("date,debit,credit\n2026-03-02,5,6\n", "both a debit and a credit"),
        ("date,description,amount\n2026-03-02,A,5\n,B,6\n", "an amount and no date"),
        ("date,description,amount\n2026-03-02,A,\n", "has no amount"),
        ("date,amount\n2026-03-02,1,250.00\n", "3 cells where the header has 2"),
        ("date,amount\n2026-03-02,5.00\n2026-03-03,12", "seems to be cut off"),
        ("date,description,withdrawal\n2026-03-02,A,5\n", "neither an amount column"),
        ('"03/14/2026","-300.50","*","1041","CHECK"\n', "add a first row that names"),
        ("date,amount\n", "has no lines"),
        ("time,table,action,player,amount\n", "this is a play log"),
        ('{"date": "2026-03-02", "amount": 5}\n', "cannot be JSON"),
    ],
)
def test_what_cannot_be_read_for_certain_is_refused(read, text, cause):
    with pytest.raises(Refused, match=cause):
        read(text)
