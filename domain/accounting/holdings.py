"""The cage's four holdings, and what any posting means for them.

Fills, credits, boxes and adjustments post to the one account `cage`, and a cash-out in cash does
not name the cage at all. Those postings are fixed, so they are sorted into holdings when read.
That also keeps the holdings right in whatever order the files and the cage's opening came.
"""

from collections import Counter
from collections.abc import Iterable, Iterator

from domain.accounting.accounts import CAGE, PATRONS, Transfer, split_account

BANK = "bank"
BAD_DEBT = "bad-debt"
HOLDINGS = {name: f"{name}:{CAGE}" for name in ("cash", "chips", "checks", "markers")}
CASH, CHIPS, CHECKS, MARKERS_HELD = HOLDINGS.values()
# Checks and markers come only by slips of their own, so they need no opening count.
OPENED_BY_COUNT = (CASH, CHIPS)

TENDERS = {"cash": CASH, "check": CHECKS, "wire": BANK, "chips": CHIPS}  # and where each is kept
IN_CASH = "cash"
BOXES = {"drop-box": CASH, "fee-box": CHIPS}  # and what each holds


def into_holdings(account: str, flow: str, cents: int) -> Iterator[tuple[str, int]]:
    """What a flow added to an account, as an open cage keeps it. Whole entries still balance."""
    place, _ = split_account(account)
    if account != CAGE:
        yield account, cents
    if flow == "box-emptied":
        if place in BOXES:
            yield BOXES[place], -cents
    elif account == CAGE:
        yield CHIPS, cents
    elif account == PATRONS and flow == "cash-out":
        yield CHIPS, cents
        yield CASH, -cents


def holding_changes(transfers: Iterable[Transfer]) -> dict[str, int]:
    net: Counter[str] = Counter()
    for move in transfers:
        for account, moved in ((move.source, -move.cents), (move.target, move.cents)):
            for holding, cents in into_holdings(account, move.flow, moved):
                net[holding] += cents
    return {holding: net[holding] for holding in HOLDINGS.values() if net[holding]}


def pooled(account: str) -> str:
    """Until the cage is opened, its cash and chips are one account."""
    return CAGE if account in OPENED_BY_COUNT else account
