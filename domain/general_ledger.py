"""How movements between places appear in a general ledger.

Every chip and note is an asset wherever it sits. Chips that are out with players, in a jackpot
or in the toke box are also owed, so each movement there changes a liability too, against the
revenue, expense or equity that explains it.
"""

import re
from collections.abc import Iterator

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
_POOL_VARIANCE = "Liabilities:JackpotOverShort"  # what a short jackpot is still owed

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
