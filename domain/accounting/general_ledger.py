"""How movements between places appear in a general ledger.

The house's own chips are worth nothing to it. The ledger still keeps an account for the chips in
each tray, fee box and cage, so that each can be counted, and `Assets:HouseChips` takes them all
off again. Chips anywhere else are owed: to players, to a jackpot's winner, or to the dealers.
"""

import re
import unicodedata
from collections.abc import Iterator, Mapping
from functools import lru_cache
from hashlib import sha256
from typing import NamedTuple

from domain.accounting import holdings
from domain.accounting.accounts import ALL_PLAYERS, CAGE, OPENING, PATRONS, TIPS, split_account
from domain.accounting.flows import FLOWS, OVER_SHORT, figure_fed

RETAINED_EARNINGS = "Equity:RetainedEarnings"
_OPENING_EQUITY = "Equity:Opening"
_LESS_HOUSE_CHIPS = "Assets:HouseChips"
# Chips that were out when the ledger began, or that a count found missing, may yet be cashed.
_OTHER_CHIPS = "Liabilities:OtherChips"
CHIPS_OUTSTANDING = ("Liabilities:Players", _OTHER_CHIPS)
_RETIRED = ("Assets:ChipsInPlay",)  # a house file may still map these
_HOUSE_CHIPS = ("tray", "fee-box", "chips", holdings.UNCOUNTED_CHIPS)
_WITH_SUB_ACCOUNTS = {  # one for each owner: a table, a cage or a kind of expense
    "tray": "Assets:Tray",
    "drop-box": "Assets:DropBox",
    "fee-box": "Assets:FeeBox",
    "over-short": "Expenses:OverShort",
    holdings.PROMOTIONS: "Expenses:Promotions",
    holdings.PAID_OUT: "Expenses:PaidOut",
}
_KEPT_WHOLE = {
    holdings.UNCOUNTED_CASH: "Assets:Cage",
    holdings.UNCOUNTED_CHIPS: "Assets:Cage",
    holdings.BANK: "Assets:Bank",
    holdings.RETURNED_CHECKS: "Assets:ReturnedChecks",
    holdings.FRONT_MONEY: "Liabilities:FrontMoney",
    holdings.PRIZE_POOL: "Liabilities:PrizePools",
    OPENING: _OPENING_EQUITY,
    holdings.TOURNAMENT_FEES: "Revenue:TournamentFees",
    holdings.BAD_DEBT: "Expenses:BadDebt",
}
_IN_A_CAGE = {  # the main cage's; any other cage has a sub-account
    "cash": "Assets:CageCash",
    "chips": "Assets:CageChips",
    "checks": "Assets:CageChecks",
    "markers": "Assets:Receivables",
}
# A player still owes a marker that the cage has mislaid, so a count leaves the receivable alone.
_MISCOUNTED_MARKERS = "Assets:CageCountDifference"
_OWED = {  # chips that are outside the house's own places
    holdings.OTHER_CHIPS: _OTHER_CHIPS,
    ALL_PLAYERS: "Liabilities:Players",
    "jackpot": "Liabilities:Jackpot",
    "reserve": "Liabilities:JackpotReserve",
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
    places = [
        _LESS_HOUSE_CHIPS,
        *_WITH_SUB_ACCOUNTS.values(),
        *_KEPT_WHOLE.values(),
        *_OWED.values(),
    ]
    places += [*_IN_A_CAGE.values(), _MISCOUNTED_MARKERS, RETAINED_EARNINGS]
    return sorted(filter(None, {*places, *explaining, *earning}))


def debits(account: str, flow: str, cents: int) -> Iterator[tuple[str, str, int]]:
    """(general-ledger account, sub-account or "", debit) for what a flow added to an account.

    The main cage's postings must have been sorted into its holdings. Over all the accounts of
    whole entries, the debits sum to nothing.
    """
    place, owner = split_account(account)
    if place in (PATRONS, "pot"):
        return  # patrons' cash is outside the casino, and a pot is empty between hands
    explanation = FLOWS[flow].explained_by
    if place in _OWED:
        yield _OWED[place], owner, -cents
        if explanation:
            yield explanation, owner if explanation in _KEPT_BY_TABLE else "", cents
    else:
        yield *_where_it_sits(place, owner, flow), cents
        if (figure := figure_fed(flow, place)) and figure.revenue:
            yield figure.revenue, owner, -cents
    if place in _HOUSE_CHIPS:
        yield _LESS_HOUSE_CHIPS, "", -cents
    if place in _HOUSE_CHIPS or place in _OWED:
        # This cancels out when chips only pass between places. Otherwise they came with an
        # opening, and add nothing to equity; or they were lost or found, and change what is owed.
        yield _OPENING_EQUITY if explanation == _OPENING_EQUITY else _OTHER_CHIPS, "", cents


def _where_it_sits(place: str, owner: str, flow: str) -> tuple[str, str]:
    if place == "markers" and OVER_SHORT in FLOWS[flow].figures:
        return _MISCOUNTED_MARKERS, ""
    if place in _IN_A_CAGE:
        return _IN_A_CAGE[place], "" if owner == CAGE else owner
    return (_KEPT_WHOLE[place], "") if place in _KEPT_WHOLE else (_WITH_SUB_ACCOUNTS[place], owner)


def carried_forward(ours: str, table: str) -> tuple[str, str]:
    """The account in which a balance opens a later period. Revenue and expenses go to equity."""
    is_earnings = ours.startswith(("Revenue:", "Expenses:"))
    return (RETAINED_EARNINGS, "") if is_earnings else (ours, table)


class Account(NamedTuple):
    """A general-ledger account, as a trial balance or a journal shows it."""

    name: str
    code: str | None = None  # the house's own code for it, if that is no valid journal name
    table: str = ""  # for packages that show the table as a class, and not as a sub-account


def may_be_mapped(name: str) -> bool:
    """Besides our accounts, a kind of expense or a cage's holding may have a code of its own."""
    parent = name.rpartition(":")[0]
    by_kind = (_WITH_SUB_ACCOUNTS[place] for place in (holdings.PROMOTIONS, holdings.PAID_OUT))
    is_sub_account = parent in (*by_kind, *_IN_A_CAGE.values()) and is_journal_name(name)
    return is_sub_account or name in (*general_ledger_accounts(), *_RETIRED)


def account_name_fault(name: str) -> str | None:
    if name and name.isprintable():
        return None
    return 'Give a code or a name on one line, such as "4010".'


def is_journal_name(name: str) -> bool:
    """Whether hledger and Beancount accept this name, such as Income:4010-Collection."""
    return bool(_ACCOUNT_NAME.fullmatch(name))


def chart_account(
    ours: str, table: str, names: Mapping[str, str], *, classes: bool = False
) -> Account:
    """Our account under the house's name for it, with the table as a sub-account or class."""
    if table and (whole := f"{ours}:{_sub_account(table)}") in names:
        return chart_account(whole, "", names, classes=classes)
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
