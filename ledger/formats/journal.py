"""The general-ledger journal as hledger and beancount read it.

Account names are plain ASCII and descriptions are our own. The only text from a user is the
casino's name and its account codes, and both go in comments.
"""

from collections.abc import Iterator, Mapping
from itertools import groupby
from typing import TYPE_CHECKING

from domain.calendar import add_days
from ledger.formats.text import plain
from projections.report import Value

if TYPE_CHECKING:
    from projections.reports.accounts.journal import JournalReport

_CURRENCY = "USD"
_OPENS = "This journal stands alone. Its opening balances already hold every earlier period."
_Row = Mapping[str, Value]


def journal_bytes(journal: "JournalReport", form: str) -> bytes:
    codes = {row["account"]: row["code"] for row in journal if row.get("code")}
    comments = [
        journal.title,
        *journal.notes,
        *([_OPENS] if journal.has_opening else []),
        *(f"{account} is {code}" for account, code in codes.items()),
    ]
    lines = _hledger(journal) if form == "hledger" else _beancount(journal)
    return "\n".join([*(f"; {plain(text)}" for text in comments), "", *lines, ""]).encode()


def _hledger(journal: "JournalReport") -> Iterator[str]:
    accounts = sorted({str(row["account"]) for row in journal})
    width = max(map(len, accounts), default=0)
    yield f"commodity 1000.00 {_CURRENCY}"
    yield ""
    yield from (f"account {account}" for account in accounts)
    for (day, _, description), rows in groupby(journal, key=_transaction):
        yield ""
        yield f"{day} * {description}"
        for row in rows:
            assertion = f" = {row['balance']} {_CURRENCY}" if journal.has_opening else ""
            yield f"  {_posting(str(row['account']), width, row)}{assertion}"


def _beancount(journal: "JournalReport") -> Iterator[str]:
    # Beancount has one root for revenue, so ours goes under Income if the house uses that.
    has_income = any(name.startswith("Income:") for name in journal.names.values())
    names = {
        name: f"Income:{name}" if has_income and name.startswith("Revenue:") else name
        for name in [*journal.new_accounts, *(str(row["account"]) for row in journal)]
    }
    width = max(map(len, names.values()), default=0)
    # A Beancount assertion includes sub-accounts, and our balances do not. So parents get none.
    parents = {
        name.rsplit(":", up)[0] for name in names.values() for up in range(1, name.count(":"))
    }
    yield f'option "operating_currency" "{_CURRENCY}"'
    yield f'option "name_income" "{"Income" if has_income else "Revenue"}"'
    if not journal.has_opening:  # an earlier journal opens the old accounts, but it may be absent
        yield 'plugin "beancount.plugins.auto_accounts"'
    yield ""
    for name in journal.new_accounts:
        yield f"{journal.first_day} open {names[name]} {_CURRENCY}"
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
        for name in sorted(closing.keys() - parents) if journal.has_opening else ():
            amount = f"{closing[name]!s:>14} ~ 0.00 {_CURRENCY}"
            yield f"{add_days(day, 1)} balance {name:{width}} {amount}"  # as that day starts


def _transaction(row: _Row) -> tuple[Value, Value, Value]:
    return row["day"], row["transaction"], row["description"]


def _posting(account: str, width: int, row: _Row) -> str:
    return f"  {account:{width}}  {row['amount']!s:>14} {_CURRENCY}"
