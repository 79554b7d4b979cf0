"""How movements between places appear in a general ledger.

Every chip and note is an asset wherever it sits. Chips that are out with players, in a jackpot
or in the toke box are also owed, so each movement there changes a liability too, against the
revenue, expense or equity that explains it.
"""

import re
import unicodedata
from collections.abc import Iterator, Mapping
from functools import lru_cache
from hashlib import sha256
from typing import NamedTuple

from domain.accounting.accounts import ALL_PLAYERS, CAGE, OPENING, PATRONS, TIPS, split_account
from domain.accounting.flows import FLOWS, OVER_SHORT, figure_fed
from domain.accounting.holdings import BAD_DEBT, BANK

RETAINED_EARNINGS = "Equity:RetainedEarnings"
_IN_PLAY = "Assets:ChipsInPlay"
_WHERE_IT_SITS = {
    CAGE: "Assets:Cage",
    "tray": "Assets:Tray",
    "drop-box": "Assets:DropBox",
    "fee-box": "Assets:FeeBox",
    "over-short": "Expenses:OverShort",
    OPENING: "Equity:Opening",
    BANK: "Assets:Bank",
    BAD_DEBT: "Expenses:BadDebt",
}
_IN_THE_CAGE = {
    "cash": "Assets:CageCash",
    "chips": "Assets:CageChips",
    "checks": "Assets:CageChecks",
    "markers": "Assets:Receivables",
}
# A player still owes a marker that the cage has mislaid, so a count leaves the receivable alone.
_MISCOUNTED_MARKERS = "Assets:CageCountDifference"
_OWED = {
    ALL_PLAYERS: "Liabilities:Players",
    "jackpot": "Liabilities:Jackpot",
    TIPS: "Liabilities:Tips",
}
_KEPT_BY_TABLE = ("Expenses:JackpotSeed", "Expenses:JackpotOverShort")
_ACCOUNT_NAME = re.compile(
    r"(Assets|Liabilities|Equity|Revenue|Income|Expenses)(:[A-Z0-9][A-Za-z0-9-]*)+"
)
_ROOTS = ("Assets", "Liabilities", "Equity", "Revenue", "Income", "Expenses")
_WORD = re.compile(r"[A-Za-z0-9]+")


def general_ledger_accounts() -> list[str]:
    explaining = (flow.explained_by for flow in FLOWS.values())
    earning = (figure.revenue for flow in FLOWS.values() for figure in flow.figures)
    places = [_IN_PLAY, *_WHERE_IT_SITS.values(), *_OWED.values()]
    places += [*_IN_THE_CAGE.values(), _MISCOUNTED_MARKERS, RETAINED_EARNINGS]
    return sorted(filter(None, {*places, *explaining, *earning}))


def debits(account: str, flow: str, cents: int) -> Iterator[tuple[str, str, int]]:
    """(general-ledger account, table or "", debit) for what a flow added to one of our accounts.

    Over all the accounts of whole entries, the debits sum to nothing.
    """
    place, table = split_account(account)
    if place in (PATRONS, "pot"):
        return  # one is outside the casino, and the other is empty between hands
    if place in _OWED:
        yield _IN_PLAY, "", cents
        yield _OWED[place], table, -cents
        if explanation := FLOWS[flow].explained_by:
            yield explanation, table if explanation in _KEPT_BY_TABLE else "", cents
        return
    if place in _IN_THE_CAGE:
        is_miscount = place == "markers" and OVER_SHORT in FLOWS[flow].figures
        yield _MISCOUNTED_MARKERS if is_miscount else _IN_THE_CAGE[place], "", cents
        return
    yield _WHERE_IT_SITS[place], table, cents
    if (figure := figure_fed(flow, place)) and figure.revenue:
        yield figure.revenue, table, -cents


def carried_forward(ours: str, table: str) -> tuple[str, str]:
    """Where a balance opens a later period. Earlier revenue and expenses have become equity."""
    is_earnings = ours.startswith(("Revenue:", "Expenses:"))
    return (RETAINED_EARNINGS, "") if is_earnings else (ours, table)


class Account(NamedTuple):
    """A general-ledger account, as a trial balance or a journal shows it."""

    name: str
    code: str | None = None  # the house's own name, where that cannot serve in a journal
    table: str = ""  # where it is a class, and not a sub-account


def account_name_fault(name: str) -> str | None:
    if name and name.isprintable():
        return None
    return 'Give a code or a name on one line, such as "4010".'


def is_journal_name(name: str) -> bool:
    """Whether hledger and Beancount take it, as they do Income:4010-Collection."""
    return bool(_ACCOUNT_NAME.fullmatch(name))


def chart_account(
    ours: str, table: str, names: Mapping[str, str], *, classes: bool = False
) -> Account:
    """Our account under the house's name for it, with the table as a sub-account or class."""
    theirs = names.get(ours, ours)
    if classes:
        return Account(theirs, table=table)
    name = theirs if is_journal_name(theirs) else ours
    code = names.get(name, name)
    return Account(
        f"{name}:{_sub_account(table)}" if table else name, None if is_journal_name(code) else code
    )


def chart_order(account: Account) -> tuple[int, str, str]:
    """Codes in their own order, then names as a balance sheet and an income statement list them."""
    root = account.name.partition(":")[0]
    return _ROOTS.index(root) if root in _ROOTS else -1, account.name, account.table


@lru_cache(maxsize=4096)
def _sub_account(table: str) -> str:
    """A valid name that no other table gets, and that does not depend on the other tables.

    Tables differ by more than letter case, so a capital is safe. Any greater change adds a digest
    of the name after two hyphens, which an unchanged name never has.
    """
    letters = unicodedata.normalize("NFKD", table)
    name = "-".join(
        _WORD.findall("".join(letter for letter in letters if not unicodedata.combining(letter)))
    )
    if name != table:
        name = f"{name or 'Table'}--{sha256(table.encode()).hexdigest()[:8]}"
    return name[0].upper() + name[1:]
