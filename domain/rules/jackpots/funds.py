"""A shared jackpot fund apart from its awards: its count, its seed, and a table's joining it."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple

from domain import events as ev
from domain.accounting.accounts import FUND_PLACES, meter_of, reserve_of, split_account
from domain.booking import Booking, Subject
from domain.calendar import BEGINNING
from domain.house.funds import Fund, FundTerms
from domain.house.house import House
from domain.ids import entry_id, id_key
from domain.money import dollars
from domain.problems import refusal
from domain.rules.counts import Check, PlaceShift, running_checks
from domain.rules.jackpots.paying import Award, Balance, Settlement, feeding, fund_claimed
from domain.steps import step, words

_PLAYERS_SIDE = ("player", *FUND_PLACES)  # money in any other place is the house's


class FundPlace(NamedTuple):
    """A fund's meter, or its reserve, through one day."""

    opening: int  # what it should hold as the day begins, going by its last count
    shifts: Sequence[PlaceShift]  # those in which the fund was in use, or the whole day


class FundFacts(NamedTuple):
    """All that one shared fund's checks for one day depend on."""

    name: str
    meter: FundPlace
    reserve: FundPlace
    fills_reserve: bool = False  # whether a part of each contribution is set aside
    has_counted_tables: bool = False


def cells_to_keep(house: House, name: str, day: str, cells: Mapping[str, int]) -> dict[str, int]:
    """A count row's cells, without the zeros that a form puts where a place has nothing to count.

    A shared fund is counted in a row of its own, which has only its meter and its reserve.
    """
    remedy = None
    if house.is_shared_fund(name):
        if day < (opened_on := house.fund(name).opened_on):
            raise refusal(f"the fund {name} began only on {opened_on}", "Correct the row's day.")
        absent, owner = cells.keys() - set(FUND_PLACES), f"{name} is a jackpot fund, and"
    elif (terms := house.fund_terms(name, day)).is_shared:
        absent, owner = set(FUND_PLACES), f"{name} plays for the fund {terms.fund}, and"
        remedy = f"Empty that cell, and count the fund once, in a row whose table is {terms.fund}."
    else:
        absent, owner = {"reserve"} if house.table(name).has_jackpot else set(FUND_PLACES), name
    for cell in sorted(absent):
        if cells.get(cell):
            cause = f"{owner} has no {cell} to count"
            raise refusal(cause, remedy or f"Empty the {cell} cell, or check the table.")
    return {cell: cents for cell, cents in cells.items() if cell not in absent}


def fund_checks(facts: FundFacts) -> list[Check]:
    """A fund is counted once, however many tables share it. An unused reserve needs no count."""
    meters = running_checks(facts.name, "jackpot", *facts.meter)
    reserves = running_checks(facts.name, "reserve", *facts.reserve)
    checks = []
    for meter, reserve in zip(meters, reserves, strict=True):
        is_used = facts.fills_reserve or reserve.expected or reserve.counted is not None
        checks += [meter, reserve] if is_used else [meter]
    return unchecked(checks) if facts.has_counted_tables else checks


def unchecked(checks: Iterable[Check]) -> list[Check]:
    """Where tables with no hand log feed a fund, its books are made from its counts."""
    return [check._replace(is_compared=False) for check in checks]


def fund_takings(
    fund: str, posted: Balance, variances: Mapping[str, int]
) -> ev.FundTakingsPosted | None:
    """Whatever a fund's count holds beyond its logged play came from its tables with no hand log.

    `variances` is each counted place's count less its books, which include what is `posted`. Play
    can only add to a fund, so a place that holds less than the logged play explains is short.
    """
    meter, reserve = (
        max(variances[place] + cents, 0) - cents if place in variances else -cents
        for place, cents in zip(FUND_PLACES, posted, strict=True)
    )
    if not (meter or reserve):
        return None
    return ev.FundTakingsPosted(fund=fund, amount=meter + reserve, reserved=reserve)


def as_seed(house: House, move: ev.ChipsMoved) -> ev.ChipsMoved:
    """Money that passes between the house and a shared fund is seed, in either direction."""
    ends = [split_account(move.source), split_account(move.target)]
    has_fund = any(place in FUND_PLACES and house.is_shared_fund(name) for place, name in ends)
    if has_fund and any(place not in _PLAYERS_SIDE for place, _ in ends):
        return ev.SeedMoved(source=move.source, target=move.target, amount=move.amount)
    return move


def refuse_if_in_a_fund(house: House, account: str, day: str) -> None:
    """An adjustment must name a jackpot that there was on its day."""
    place, owner = split_account(account)
    if place in FUND_PLACES and house.is_shared_fund(owner):
        if day < (opened_on := house.fund(owner).opened_on):
            raise refusal(f"the fund {owner} began only on {opened_on}", "Check the day.")
    elif place == "jackpot" and (terms := house.fund_terms(owner, day)).is_shared:
        raise refusal(
            f"table {owner} plays for the fund {terms.fund} on {day}, and has no jackpot itself",
            f"Name {meter_of(terms.fund)} instead.",
        )


def check_seed(fund: Fund, booking: Booking, seed_left: int) -> None:
    """The house may take back what it put in, and no more. `seed_left` allows for the booking."""
    accounts = meter_of(fund.name), reserve_of(fund.name)
    taken = -sum(booking.net.get(account, 0) for account in accounts)
    is_seed = any(move.flow == "seed" for move in booking.transfers)
    if seed_left >= 0 or not is_seed:
        return
    history = step("report jackpots", table=fund.name)
    if isinstance(booking.heading, ev.EntryReversed):
        cause = f"the house has since taken this seed back from {fund.name}"
        raise refusal(cause, words("First reverse the entry that took it back. See: ", history))
    if booking.is_late:  # a closed count may have absorbed some of it
        taken = sum(move.cents for move in booking.transfers if move.flow == "seed")
    raise refusal(
        f"the house has only {dollars(max(seed_left + taken, 0)):,} of seed in {fund.name} to take"
        " back. The rest is the players' money",
        words("Take back no more than that. The seed is listed by: ", history),
    )


def bring_balance(house: House, table: str, held: int) -> tuple[Subject, ev.Event] | None:
    """Once a table has joined a fund, whatever its own jackpot ends up holding goes with it."""
    fund = house.fund_joined_by(table)
    if fund is None or not held or (day := fund.tables[table]) == BEGINNING:
        return None
    return _joining_on(house, table, day), ev.BalanceBrought(fund=fund.name, amount=held)


def brought_on_other_days(
    house: House, table: str, history: Sequence[Booking]
) -> Iterator[tuple[Subject, ev.Event]]:
    """If a table's joining is moved to an earlier day, take back what it brought on the later."""
    brought: Counter[str] = Counter()
    for booking in history:
        brought[booking.heading.day] += sum(
            m.cents for m in booking.transfers if m.flow == "brought"
        )
    fund = house.fund_joined_by(table)
    for day, cents in brought.items():
        if fund and cents and day != fund.tables[table]:
            yield _joining_on(house, table, day), ev.BalanceBrought(fund=fund.name, amount=-cents)


def joining_entry(table: str) -> str:
    return entry_id("joining", id_key(table))


def _joining_on(house: House, table: str, day: str) -> Subject:
    calendar = house.casino.calendar
    at = calendar.local_text(calendar.start_of(day))
    return Subject(joining_entry(table), "joining", day, table, at=at)


def moved_to_fund(
    table: str, standing: Sequence[Booking], terms: FundTerms, claimed: Settlement | None
) -> list[ev.Event]:
    """Pass a hand or a payout that was booked before its table joined on to the fund.

    The fund pays what the table's own jackpot had paid. The award is then restated like any other.
    """
    if any({ev.FundFed, ev.FundClaimed} & booking.types for booking in standing):
        return []
    played = [event for event in standing[0].events if isinstance(event, ev.Played)]
    ends = [event.at for event in played if isinstance(event, ev.HandEnded)]
    ended_at = ends[0] if ends else played[0].at
    events: list[ev.Event] = [*feeding(table, played, ended_at, terms)]
    if claimed is None and isinstance(slip := played[0], ev.JackpotPaid):
        claimed = Settlement({slip.player: Award(slip.amount)})
        events.append(ev.JackpotShared(derived=False))
    if claimed is not None:
        events.append(fund_claimed(terms.fund, ended_at, Balance(), claimed))
    return events


def overdrawn(house: House, fund: str, held: Balance) -> Iterator[str]:
    """A warning for a meter or reserve that the books leave below nothing."""
    tables = house.fund(fund).tables if house.is_shared_fund(fund) else [fund]
    known = (house.tables.get(id_key(table)) for table in tables)
    if any(table and table.is_ever_unlogged for table in known):
        cause, remedy = "more has left it than is known to have come in", "Import its count"
    else:
        cause = "an adjustment took out more than it turns out to have held"
        remedy = "Reverse that adjustment"
    for account, cents in ((meter_of(fund), held.meter), (reserve_of(fund), held.reserve)):
        if cents < 0:
            yield (
                f"{account} now stands at {dollars(cents):,}, since {cause}."
                f" {remedy}, or seed it with adjust"
            )
