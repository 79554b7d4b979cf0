"""How movements between places appear in a general ledger.

Every chip and note is an asset wherever it sits. Chips that are out with players, in a jackpot
or in the toke box are also owed, so each movement there changes a liability too, against the
revenue, expense or equity that explains it.
"""

import re
import unicodedata
from collections.abc import Iterator, Mapping
from functools import lru_cache

from domain.accounts import (
    ADJUSTMENT_FLOWS,
    CAGE,
    OPENING,
    OVER_SHORT_FLOWS,
    PATRONS,
    TIPS,
    WIN_FLOWS,
    split_account,
)

_IN_PLAY = "Assets:ChipsInPlay"
_WHERE_IT_SITS = {
    CAGE: "Assets:Cage",
    "tray": "Assets:Tray",
    "drop-box": "Assets:DropBox",
    "fee-box": "Assets:FeeBox",
    "over-short": "Expenses:OverShort",
    OPENING: "Equity:Opening",
}
_OWED = {
    "players": "Liabilities:Players",
    "jackpot": "Liabilities:Jackpot",
    TIPS: "Liabilities:Tips",
}
_FEES, _WIN = "Revenue:Fees", "Revenue:Win"
_SEED, _ADJUSTMENTS = "Expenses:JackpotSeed", "Expenses:Adjustments"
# A jackpot pays what was counted, so its pool bears its over/short, and this takes that back out
# of the house's. Making a shortage good is a seed, and so an expense once.
_POOL_VARIANCE = "Expenses:JackpotOverShort"

GENERAL_LEDGER_ACCOUNTS = tuple(
    sorted(
        (
            *(_IN_PLAY, _FEES, _WIN, _SEED, _ADJUSTMENTS, _POOL_VARIANCE),
            *_WHERE_IT_SITS.values(),
            *_OWED.values(),
        )
    )
)
_ACCOUNT_NAME = re.compile(
    r"(Assets|Liabilities|Equity|Revenue|Income|Expenses)(:[A-Z0-9][A-Za-z0-9-]*)+"
)
_ROOTS = ("Assets", "Liabilities", "Equity", "Revenue", "Income", "Expenses")
_WORD = re.compile(r"[A-Za-z0-9]+")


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
        if explanation := _why_owed(flow, table):
            yield *explanation, cents
        return
    yield _WHERE_IT_SITS[place], table, cents
    if place == "fee-box" and flow == "fee":
        yield _FEES, table, -cents
    elif place == "tray" and flow in WIN_FLOWS:
        yield _WIN, table, -cents


def _why_owed(flow: str, table: str) -> tuple[str, str] | None:
    """The other side of a change in what is owed, where that is neither play nor cash."""
    if flow == "opening":
        return _WHERE_IT_SITS[OPENING], ""
    if flow in OVER_SHORT_FLOWS:
        return _POOL_VARIANCE, table
    if flow in ADJUSTMENT_FLOWS:
        return (_SEED, table) if flow == "seed" else (_ADJUSTMENTS, "")
    return None


def account_name_fault(name: str) -> str | None:
    """How to mend a name that the journal formats would not accept."""
    if _ACCOUNT_NAME.fullmatch(name):
        return None
    return (
        "Start with Assets, Liabilities, Equity, Revenue, Income or Expenses, and join"
        " capitalised words or numbers with colons, such as Income:4010-Collection."
    )


def account_name(ours: str, table: str, mapping: Mapping[str, str]) -> str:
    """An account as the house's general ledger calls it, with a sub-account for a table."""
    name = mapping.get(ours, ours)
    return f"{name}:{_sub_account(table)}" if table else name


def chart_order(name: str) -> tuple[int, str]:
    """Sorts accounts as a balance sheet and an income statement list them."""
    return _ROOTS.index(name.partition(":")[0]), name


@lru_cache(maxsize=4096)
def _sub_account(table: str) -> str:
    """A valid name that no other table gets, and that does not depend on the other tables.

    Tables differ by more than letter case, so a capital is safe. Any greater change adds a digest
    of the name after two hyphens, which an unchanged name never has.
    """
    letters = unicodedata.normalize("NFKD", table)
    name = "-".join(_WORD.findall("".join(it for it in letters if not unicodedata.combining(it))))
    if name != table:
        from hashlib import sha256

        name = f"{name or 'Table'}--{sha256(table.encode()).hexdigest()[:8]}"
    return name[0].upper() + name[1:]
