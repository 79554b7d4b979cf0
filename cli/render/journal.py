"""The general-ledger journal as hledger and beancount read it.

Account names are plain ASCII and descriptions are our own, so the only text of a user's that
reaches a journal is the casino's name, in a comment.
"""

from collections.abc import Iterator, Mapping
from itertools import groupby
from typing import Literal

from cli.render import report_bytes
from cli.render.text import plain
from ledger import Report
from ledger.frontend import Value, shift_day

JournalFormat = Literal["hledger", "beancount", "csv"]
_CURRENCY = "USD"
_Row = Mapping[str, Value]


def journal_bytes(journal: Report, form: JournalFormat) -> bytes:
    if form == "csv":
        return report_bytes(journal, "csv")
    lines = _hledger(journal) if form == "hledger" else _beancount(journal)
    return "\n".join((f"; {plain(journal.title)}", "", *lines, "")).encode()


def _hledger(journal: Report) -> Iterator[str]:
    accounts = _accounts(journal)
    width = max(map(len, accounts), default=0)
    yield f"commodity 1000.00 {_CURRENCY}"
    yield ""
    yield from (f"account {account}" for account in accounts)
    for (day, _, description), rows in groupby(journal, key=_transaction):
        yield ""
        yield f"{day} * {description}"
        for row in rows:
            posting = _posting(str(row["account"]), width, row)
            yield f"  {posting} = {row['balance']} {_CURRENCY}"


def _beancount(journal: Report) -> Iterator[str]:
    accounts = _accounts(journal)
    # Beancount has one root for revenue, so ours goes under Income if the house uses that.
    has_income = any(account.startswith("Income:") for account in accounts)
    names = {
        it: f"Income:{it}" if has_income and it.startswith("Revenue:") else it for it in accounts
    }
    width = max(map(len, names.values()), default=0)
    # Its assertions take in sub-accounts, which our balances do not.
    parents = {name[:at] for name in names.values() for at, it in enumerate(name) if it == ":"}
    yield f'option "operating_currency" "{_CURRENCY}"'
    yield f'option "name_income" "{"Income" if has_income else "Revenue"}"'
    yield ""
    yield from (f"{journal.rows[0]['day']} open {name} {_CURRENCY}" for name in names.values())
    for day, of_day in groupby(journal, key=lambda row: str(row["day"])):
        closing = {}
        for (_, _, description), rows in groupby(of_day, key=_transaction):
            yield ""
            yield f'{day} * "{description}"'
            for row in rows:
                name = names[str(row["account"])]
                closing[name] = row["balance"]
                yield _posting(name, width, row)
        yield ""
        for name in sorted(closing.keys() - parents):  # an assertion is of the start of its day
            amount = f"{closing[name]!s:>14} ~ 0.00 {_CURRENCY}"
            yield f"{shift_day(day, 1)} balance {name:{width}} {amount}"


def _accounts(journal: Report) -> list[str]:
    return sorted({str(row["account"]) for row in journal})


def _transaction(row: _Row) -> tuple[Value, Value, Value]:
    return row["day"], row["transaction"], row["description"]


def _posting(account: str, width: int, row: _Row) -> str:
    return f"  {account:{width}}  {row['amount']!s:>14} {_CURRENCY}"
