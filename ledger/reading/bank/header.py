"""The columns of a bank statement, under the names that banks give them."""

import re

from domain.entries.columns import SheetColumn
from domain.problems import Refused, refusal
from domain.spelling import name_key
from ledger.reading.cells import RawRow, excerpt
from ledger.reading.layout import Header, Layout
from ledger.reading.limits import MOST_COLUMNS
from ledger.reading.sheets.header import HeaderSearch

_DATES = (
    "posting date, post date, posted date, date posted, posted, booking date, date,"
    " transaction date, trans date, txn date, effective date, as of date, value date"
)
_DESCRIPTIONS = (
    "description, transaction description, transaction details, narrative, particulars, payee,"
    " name, details, detail, memo, text, transaction"
)
_CHECKS = (
    "check, check no, check num, check number, check or slip, check serial number, serial number,"
    " serial, chk, cheque, cheque no, cheque number, check ref, number, num, no"
)
_REFS = "reference, ref no, reference no, reference number, customer reference, bank reference"
_DEBITS = (
    "debits, debit amount, amount debit, withdrawal, withdrawals, withdrawal amount,"
    " withdrawals debits, checks debits, payments, money out, paid out"
)
_CREDITS = (
    "credits, credit amount, amount credit, deposit, deposits, deposit amount, deposits credits,"
    " receipts, money in, paid in"
)
_BALANCES = "running balance, running bal, ledger balance, daily balance, ending daily balance"
_DIRECTIONS = (
    "debit credit, credit debit, dr cr, cr dr, credit or debit, debit or credit,"
    " credit debit indicator, debit credit indicator, type, transaction type"
)
STATEMENT = Layout(
    "statement",
    "bank statement",
    # Where a file has two names for one column, the one that comes first here is read.
    (
        SheetColumn("date", "day", _DATES),
        SheetColumn("description", "text", _DESCRIPTIONS),
        SheetColumn("ref", "ref", _REFS),
        SheetColumn(
            "amount", "amount", "amount, amt, transaction amount, net amount", is_signed=True
        ),
        SheetColumn("check", "ref", _CHECKS, is_written=False),
        SheetColumn("debit", "amount", _DEBITS, is_written=False),
        SheetColumn("credit", "amount", _CREDITS, is_written=False),
        SheetColumn("balance", "amount", _BALANCES, is_signed=True),
        SheetColumn("direction", "text", _DIRECTIONS, is_written=False),
        SheetColumn("status", "text", "transaction status", is_written=False),
    ),
    required=("date",),
    known_by=("amount", "debit", "credit"),
)
_REMARK = re.compile(r"\([^)]*\)|\bUSD\b")  # as in Amount (USD), or Debit (-)
_OF_A_PLAY_LOG = {"action", "player", "table"}
_NAME_THE_COLUMNS = (
    "Give the bank's own download. If it has no header, add a first row that names the columns:"
    " date, description, ref and amount."
)


def _places_in(names: list[str]) -> dict[str, int]:
    keys = [name_key(_REMARK.sub("", name[:100])) for name in names]
    places = {}
    for column in STATEMENT.columns:
        spellings = [name_key(name) for name in column.other_names.split(",")]
        own = [] if column.name in spellings else [column.name]
        if key := next((key for key in (*own, *spellings) if key in keys), None):
            if keys.count(key) > 1 and column.holds != "text":
                cause = f"two columns are headed '{excerpt(names[keys.index(key)])}'"
                raise refusal(cause, "Rename or delete one of them.")
            places[column.name] = keys.index(key)
    if places.keys() >= {"debit", "credit"}:
        places.pop("amount", None)  # the two columns say which way the money went
    elif "amount" in places:
        places = {name: at for name, at in places.items() if name not in ("debit", "credit")}
    return places


class StatementSearch(HeaderSearch):
    """Is shown the lines of a file from the top, until one is a statement's header."""

    def header_in(self, row: RawRow) -> Header | None:
        line, cells, text = row
        try:
            return self._header_of(cells) if len(cells) <= MOST_COLUMNS else None
        except Refused as error:
            self.near_miss = self.near_miss or self.reading.located(error, line, text)
            return None

    def _header_of(self, names: list[str]) -> Header | None:
        if len(_OF_A_PLAY_LOG.intersection(name_key(name[:100]) for name in names)) > 1:
            raise refusal("this is a play log, not a bank statement", "Book it with import.")
        places = _places_in(names)
        if "date" not in places or len(places) < 2:
            return None
        if not ("amount" in places or places.keys() >= {"debit", "credit"}):
            raise refusal(
                "the header has neither an amount column, nor both debit and credit columns",
                "Rename the columns to amount, or to debit and credit.",
            )
        return Header(STATEMENT, names, places)

    def not_found(self) -> Refused:
        return refusal("found no header of a bank statement", _NAME_THE_COLUMNS)
