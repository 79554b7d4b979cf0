"""The cages: what each should hold, from one count to the next, and what may be paid from them.

A cage is any bank with a cashier of its own. Each holds cash, chips and checks. The main cage
also holds every marker, and takes in the tables' drop and fees.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from datetime import datetime
from typing import NamedTuple

from domain.accounting.accounts import split_account
from domain.accounting.flows import FLOWS
from domain.accounting.holdings import CASH, CHIPS, OPENED_BY_COUNT, holdings_of, into_holdings
from domain.house.cages import Cage
from domain.house.shifts import Shift
from domain.money import dollars
from domain.rules.credit import Breach

# What moves a holding, beside the flows of the day's own slips.
DROP, FEES, LATE, ABSORBED = "drop", "fees", "prior-period", "absorbed"
OVERDRAWN = "overdrawn"
SHORTFALL = "shortfall"  # the kind of entry that covers one
Held = Mapping[str, int]  # by holding: cash, chips, checks or markers


class Moved(NamedTuple):
    """What one flow added to one account."""

    account: str
    flow: str
    cents: int


class CageShift(NamedTuple):
    """One shift at one cage. A cage that is counted once a day has the whole day as its shift."""

    shift: Shift
    moved: Sequence[Moved]  # by the shift's own slips
    counted: Held  # without any holding that was not counted


class CageDay(NamedTuple):
    """One gaming day at one cage."""

    shifts: Sequence[CageShift]
    drop: int = 0  # of all the tables: as counted, or else as booked
    fees: int = 0  # likewise
    late: Sequence[Moved] = ()  # by entries for closed days, which were posted on this day


class Holding(NamedTuple):
    """One holding of one cage, through one shift."""

    cage: str
    shift: Shift
    name: str
    opening: int
    moves: Mapping[str, int]  # by flow
    counted: int | None
    is_due: bool  # whether the cage did business in the shift, or was counted

    @property
    def account(self) -> str:
        return holdings_of(self.cage)[self.name]

    @property
    def before_play(self) -> int:
        """What it held as the shift began, once late entries are allowed for."""
        return self.opening + self.moves.get(LATE, 0) + self.moves.get(ABSORBED, 0)

    @property
    def expected(self) -> int:
        return self.opening + sum(self.moves.values())

    @property
    def closing(self) -> int:
        return self.expected if self.counted is None else self.counted


def opening_holdings(cage: Cage, carried: Held) -> Held:
    """Cash and chips start from the opening count. Checks and markers are `carried` by slips."""
    held = {name: carried.get(name, 0) for name in holdings_of(cage.name)}
    return held | {"cash": cage.opening_cash, "chips": cage.opening_chips}


def roll_forward(cage: Cage, held: Held, day: CageDay) -> Iterator[Holding]:
    """Each shift starts from the count before it, so a shortage shows in one shift only.

    Drop and fees arrive as they were counted, when the day ends. A table's shortage therefore
    stays the table's.
    """
    held = dict(held)
    for part in day.shifts:
        moves = _by_holding(part.moved)
        if part is day.shifts[-1]:
            moves[CASH][DROP], moves[CHIPS][FEES] = day.drop, day.fees
        accounts = holdings_of(cage.name)
        is_due = bool(part.counted) or any(any(moves[one].values()) for one in accounts.values())
        if part is day.shifts[0]:
            _add_late_entries(moves, day.late, is_first_day=part.shift.day == cage.first_day)
        for name, account in accounts.items():
            own = {flow: cents for flow, cents in moves[account].items() if cents}
            counted = part.counted.get(name)
            holding = Holding(cage.name, part.shift, name, held[name], own, counted, is_due)
            held[name] = holding.closing
            yield holding


def closed_run(shift: Shift, totals: Iterable[tuple[str, str, int, int]], counted: Held) -> CageDay:
    """Many closed days as if they were one, given their (account, flow, is_late, cents).

    Each close sent the boxes to the cage as they were counted, so that is the drop and the fees.
    """
    moved, late, boxes = [], [], Counter[str]()
    for account, flow, is_late, cents in totals:
        if is_late:
            late.append(Moved(account, flow, cents))
        elif FLOWS[flow].is_movement and not FLOWS[flow].is_from_closing:
            moved.append(Moved(account, flow, cents))
        elif flow == "box-emptied":
            boxes[split_account(account)[0]] -= cents
    return CageDay([CageShift(shift, moved, counted)], boxes["drop-box"], boxes["fee-box"], late)


def _by_holding(moved: Iterable[Moved]) -> dict[str, Counter[str]]:
    moves: dict[str, Counter[str]] = defaultdict(Counter)
    for account, flow, total in moved:
        for holding, cents in into_holdings(account, flow, total):
            moves[holding][flow] += cents
    return moves


def _add_late_entries(
    moves: dict[str, Counter[str]], late: Iterable[Moved], *, is_first_day: bool
) -> None:
    """Late entries happened before the day began, so an opening count already holds them."""
    for account, flows in _by_holding(late).items():
        if not (is_first_day and account in OPENED_BY_COUNT):
            for flow, cents in flows.items():
                moves[account][ABSORBED if flow in (ABSORBED, "opening-absorbed") else LATE] += (
                    cents
                )


class Leg(NamedTuple):
    """What one booking added to money that the house holds for others, such as front money."""

    position: int
    entry: str
    kind: str
    ref: str | None
    day: str
    posting_day: str
    played_at: str
    cents: int  # negative if it was paid out


def standing_legs(legs: Iterable[Leg]) -> list[Leg]:
    """Without what was reversed, in order of time. At one time, money comes in before it goes."""
    versions = defaultdict(list)
    for leg in legs:
        versions[leg.entry].append(leg)
    standing = [
        of_entry[-1]._replace(cents=cents)
        for of_entry in versions.values()
        if (cents := sum(leg.cents for leg in of_entry))
    ]
    return sorted(
        standing, key=lambda leg: (datetime.fromisoformat(leg.played_at), leg.cents < 0, leg.entry)
    )


def shortfalls(held: int, legs: Iterable[Leg]) -> Iterator[tuple[Leg, int]]:
    """Each payment of more than the toke box or a prize pool `held`, and the cents that it lacked.

    Neither can hold less than nothing. The rest of the tips came from unrated players, and the
    rest of a prize is a promotion.
    """
    for leg in standing_legs(legs):
        held += leg.cents
        if held < 0:
            yield leg, -held
            held = 0


def overdrafts(player: str, legs: Iterable[Leg], held: int = 0) -> Iterator[Breach]:
    """Each time that a player took out more front money than the house held for them.

    `held` is what the house held before the first of the legs.
    """
    for leg in standing_legs(legs):
        held += leg.cents
        if held < 0 and leg.cents < 0:
            about = leg.entry, player, leg.ref, leg.day, leg.posting_day, leg.position
            detail = f"{player} has taken out {dollars(-held):,} more front money than was held"
            yield Breach(OVERDRAWN, *about, -held, detail)
