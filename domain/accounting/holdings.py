"""What a cage holds, the money that it keeps for others, and what any posting means for them.

Fills, credits, boxes and adjustments at the main cage post to the one account `cage`, and a
cash-out in cash there does not name the cage at all. Those postings are fixed, so they are sorted
into holdings when they are read. That also keeps the holdings right in whatever order the files
and the cage's opening came.
"""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from functools import lru_cache

from domain.accounting.accounts import CAGE, OPENING, PATRONS, Transfer, Transfers, split_account

BANK = "bank"
BAD_DEBT = "bad-debt"
RETURNED_CHECKS = "returned-checks"  # owed by players, like markers, but not kept in a cage
OTHER_CHIPS = "other-chips"  # out with patrons whom the ledger does not know
# Each of these has an owner after its colon: a player, a tournament or a kind of expense.
FRONT_MONEY, PRIZE_POOL, TOURNAMENT_FEES = "front-money", "prize-pool", "tournament-fees"
PROMOTIONS, PAID_OUT = "promotions", "paid-out"

HOLDINGS = {name: f"{name}:{CAGE}" for name in ("cash", "chips", "checks", "markers")}
CASH, CHIPS, CHECKS, MARKERS_HELD = HOLDINGS.values()  # the main cage's
# Checks and markers come only by slips of their own, so they need no opening count.
OPENED_BY_COUNT = (CASH, CHIPS)
# Until the main cage has an opening count, the ledger knows only what moved in and out of it.
UNCOUNTED_CASH, UNCOUNTED_CHIPS = "uncounted-cash", "uncounted-chips"
UNCOUNTED = {CASH: UNCOUNTED_CASH, CHIPS: UNCOUNTED_CHIPS}

TENDERS = {"cash": CASH, "check": CHECKS, "wire": BANK, "chips": CHIPS}  # and where each is kept
IN_CASH, IN_CHIPS = "cash", "chips"
BOXES = {"drop-box": CASH, "fee-box": CHIPS}  # and what each holds
# The accounts whose postings `into_holdings` sorts into the main cage's.
SORTED_WHEN_READ = (CAGE, PATRONS)


@lru_cache(maxsize=256)
def holdings_of(cage: str) -> Mapping[str, str]:
    """The account of each holding. The main cage holds every marker, so no other has any."""
    if cage == CAGE:
        return HOLDINGS
    return {name: f"{name}:{cage}" for name in HOLDINGS if name != "markers"}


def at_cage(cage: str, transfers: Transfers) -> Transfers:
    """The same transfers, with another cage's cash, chips and checks in place of the main one's."""
    theirs = {HOLDINGS[name]: account for name, account in holdings_of(cage).items()}
    theirs[CAGE] = theirs[CHIPS]
    return [
        Transfer(
            move.flow,
            theirs.get(move.source, move.source),
            theirs.get(move.target, move.target),
            move.cents,
        )
        for move in transfers
    ]


def into_holdings(account: str, flow: str, cents: int) -> Iterator[tuple[str, int]]:
    """What a flow added to an account, as the cages keep it. Whole entries still balance."""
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
    """What some transfers add to each holding of each cage, by its account."""
    net: Counter[str] = Counter()
    for move in transfers:
        for account, moved in ((move.source, -move.cents), (move.target, move.cents)):
            for holding, cents in into_holdings(account, move.flow, moved):
                net[holding] += cents
    places = ((account, split_account(account)[0]) for account in net if net[account])
    held = [
        (list(HOLDINGS).index(place), account) for account, place in places if place in HOLDINGS
    ]
    return {account: net[account] for _, account in sorted(held)}


def as_kept(account: str, flow: str, cents: int, *, is_open: bool) -> Iterator[tuple[str, int]]:
    """Like `into_holdings`. Until the main cage `is_open`, its cash and chips are uncounted."""
    for holding, moved in into_holdings(account, flow, cents):
        yield holding if is_open else UNCOUNTED.get(holding, holding), moved


def replaced_by_opening(uncounted: Mapping[str, int]) -> Transfers:
    """Transfers that clear the main cage's uncounted balances, once it has an opening count."""
    carried = ((account, uncounted.get(account, 0)) for account in UNCOUNTED.values())
    return [
        Transfer("cage-opening", account, OPENING, cents) for account, cents in carried if cents
    ]
