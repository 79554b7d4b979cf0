"""What counts as an exception: anything that was booked other than by the daily routine."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import asdict
from typing import NamedTuple

from domain import events as ev
from domain.accounting.accounts import split_account
from domain.accounting.flows import FLOWS
from domain.booking import Booking
from domain.calendar import BEGINNING, Period
from domain.counts import count_versions
from domain.house.casino import Casino
from domain.house.dating import differing, flattened
from domain.house.staff import STAFF, staff_before, staff_changes
from domain.money import dollars
from domain.rules.house_changes.settings import value_in_words
from domain.rules.takings import figures_of
from domain.settings import Settings

HOUSE_KINDS = ("casino", "clock", "table", "retirement", STAFF)  # entries that set the house up
# Every booking of these kinds of entry is looked at. One of any other kind is an exception only
# if it is late, void, or a change to an earlier booking.
UNUSUAL_KINDS = (*HOUSE_KINDS, "adjustment", "write-off", "close", "merge", "void-slip")

# An exception of any kind that is in neither of these lists is a correction.
ANSWERS = ("resolution", "acceptance", "variance")
BROUGHT_BY_FILES = (
    *("void", "late-entry", "late-variance", "restatement"),
    *("slip-gap", "overpaid", "over-limit"),
    *("after-returned-check", "unknown-marker", "overdrawn"),
)


class Departure(NamedTuple):
    """One way in which a booking left the routine."""

    kind: str  # such as reversal, late-entry or rule-change
    detail: str
    cents: int | None = None


class SettingDifference(NamedTuple):
    name: str  # as in the house file, such as controls.variance_threshold
    before: str
    after: str
    starts: str  # the first gaming day with the new value

    def __str__(self) -> str:
        since = "" if self.starts == BEGINNING else f", starting on {self.starts}"
        return f"{self.name} from {self.before} to {self.after}{since}"


def departures(bookings: Sequence[Booking], *, is_recovery: bool = False) -> Iterator[Departure]:
    """What is unusual in the last of one entry's bookings.

    `is_recovery` says that a change of staff was made without the keys that were in force.
    """
    booking = bookings[-1]
    heading = booking.heading
    if isinstance(heading, ev.EntryAmended):
        yield from _amendments(booking)
    elif isinstance(heading, ev.EntryReversed):
        yield _reversal(bookings)
    elif isinstance(merge := booking.events[0], ev.PlayersMerged):
        yield Departure("merge", f"{merge.player} into {merge.into}")
    elif heading.kind == STAFF:
        old, new = (staff_before(bookings, booking.position + after) for after in (0, 1))
        kind = "key-recovery" if is_recovery else "staff-change"
        yield Departure(kind, "; ".join(staff_changes(old, new)))
    elif heading.kind in HOUSE_KINDS:
        if ev.ShiftsChanged not in booking.types:  # the casino's settings list that change
            yield _house_change(bookings)
    elif heading.kind == "close":
        if isinstance(closed := booking.events[-1], ev.DayClosed) and closed.accepted_variances:
            yield Departure("variance", "accepted at the close", _over_short(booking))
    elif isinstance(move := booking.events[0], ev.ChipsMoved):
        ref = named(booking).removeprefix("adjustment ")
        yield Departure("adjustment", f"{ref}, {move.source} to {move.target}", move.amount)
    elif isinstance(move, ev.MarkerWrittenOff):
        debt = "returned check" if isinstance(move, ev.CheckWrittenOff) else "marker"
        yield Departure("write-off", f"{debt} {heading.label} of {move.player}", move.amount)
    else:
        unusual = {
            "void": ev.HandVoided in booking.types,
            "void-slip": heading.kind == "void-slip",
            "rebooking": isinstance(heading, ev.EntryBooked) and heading.rebooked,
            "late-entry": booking.is_late,
        }
        kinds = (kind for kind, is_so in unusual.items() if is_so)
        yield from (Departure(kind, named(booking), amount_of(booking)) for kind in kinds)


def reposting(booking: Booking) -> Iterator[Departure]:
    """For a late booking that moved to another day when a close was undone."""
    if not isinstance(booking.heading, ev.EntryAmended):
        is_reversal = isinstance(booking.heading, ev.EntryReversed)
        what = f"the reversal of {named(booking)}" if is_reversal else named(booking)
        cents = None if is_reversal else amount_of(booking)
        yield Departure("reposting", f"{what} came after a close that was undone", cents)


def setting_differences(bookings: Sequence[Booking]) -> list[SettingDifference]:
    """How the last booking of the casino, or of a table, changed its settings or its rules."""
    earlier = (_settings_in(booking) for booking in reversed(bookings[:-1]))
    was, now = next((one for one in earlier if one is not None), None), _settings_in(bookings[-1])
    if was is None or now is None:
        return []
    old, new = flattened(was), flattened(now)
    starts = _starting_days(bookings[-1])
    differences = []
    stored = (
        each.settings for each in bookings[-1].events if isinstance(each, ev.CasinoConfigured)
    )
    given = flattened(next(stored, now))
    for path in dict.fromkeys((*differing(old, new), *starts)):
        if path not in old and path not in given and new.get(path) == 0:
            continue  # a later release added this setting, and nobody chose its default
        before, after = (value_in_words(path, settings.get(path)) for settings in (old, new))
        differences.append(
            SettingDifference(".".join(path), before, after, starts.get(path, BEGINNING))
        )
    return differences


def bears_on(booking: Booking, period: Period) -> bool:
    """Whether a change of settings that was posted outside a period belongs in its exceptions.

    It does if it starts in the period, or if it was made afterwards and reaches back over it.
    """
    posted = booking.heading.posting_day
    starts = _starting_days(booking).values()
    is_afterwards = posted > period.last
    return not period.holds(posted) and any(
        period.holds(day) or (is_afterwards and day < period.first) for day in starts
    )


def amount_of(booking: Booking) -> int | None:
    """A slip's or an adjustment's amount, or all that was wagered in a hand."""
    if booking.heading.kind == "hand":
        stakes = (move for move in booking.transfers if FLOWS[move.flow].player_column == "wagered")
        return sum(max(stake.cents, 0) for stake in stakes)  # a void's returns are negative
    return getattr(booking.events[0], "amount", None)


def figures_moved(bookings: Iterable[Booking]) -> Counter[str]:
    """What these bookings added to the tables' figures, such as win and fills, in cents."""
    return figures_of(
        (split_account(account)[0], move.flow, cents)
        for booking in bookings
        for move in booking.transfers
        for account, cents in ((move.source, -move.cents), (move.target, move.cents))
    )


def named(booking: Booking) -> str:
    """Such as "fill F7", or "hand 4 of 2026-03-01" if it was posted on a later day."""
    heading = booking.heading
    parts = (heading.kind, heading.label, f"of {heading.day}" if booking.is_late else None)
    return " ".join(filter(None, parts))


def _reversal(bookings: Sequence[Booking]) -> Departure:
    heading = bookings[-1].heading
    if heading.kind == "close":
        taken_back = -_over_short(bookings[-2])  # so that a day closed twice adds up to once
        return Departure("reopening", f"the close of {heading.day} was undone", taken_back or None)
    if heading.kind == "acceptance":
        [accepted] = _amendments(bookings[-2])
        return Departure("reversal", f"the acceptance of {accepted.detail}", accepted.cents)
    *_, undone = (past for past in bookings if isinstance(past.heading, ev.EntryBooked))
    detail = named(bookings[-1])
    if heading.kind == "count":
        cells = count_versions(bookings)[-2].items()
        detail += f" ({', '.join(f'{cell} {dollars(cents):,}' for cell, cents in cells)})"
    return Departure("reversal", detail, amount_of(undone))


def _amendments(booking: Booking) -> Iterator[Departure]:
    for event in booking.events:
        if isinstance(event, ev.JackpotRestated):
            if ev.FundClaimed in booking.types and not booking.is_late:
                continue  # each table's file changes a shared fund's awards, until the day closes
            cover = f", the tray's share by {dollars(event.covered):,}" if event.covered else ""
            detail = f"award to {event.player} in {named(booking)}{cover}"
            yield Departure("restatement", detail, event.amount)
        elif isinstance(event, ev.ItemAccepted):
            yield Departure("acceptance", f"{event.kind} {event.id}, {event.detail}", event.amount)
        elif isinstance(event, ev.FindingResolved):
            yield Departure("resolution", f"finding {event.id} in {named(booking)}")


def _house_change(bookings: Sequence[Booking]) -> Departure:
    booking = bookings[-1]
    match last := booking.events[-1]:
        case ev.TableOpened():
            return Departure("new-table", last.game, last.opening_tray)
        case ev.FundOpened() | ev.ReserveRulesSet() | ev.FundJoined():
            return _fund_change(booking)
        case ev.OpeningCorrected():
            detail = f"tray by {dollars(last.tray):,}, jackpot by {dollars(last.jackpot):,}"
            return Departure("opening-corrected", detail, last.tray + last.jackpot)
        case ev.CageOpened():
            detail = f"cash {dollars(last.cash):,}, chips {dollars(last.chips):,}"
            detail += f" at {last.cage}" if isinstance(last, ev.NamedCageOpened) else ""
            return Departure("cage-opening", detail, last.cash + last.chips)
        case ev.ClockAccepted():
            now = booking.heading.recorded_at
            return Departure("clock", f"went from {last.previous[:16]}Z to {now[:16]}Z")
        case ev.TableRetired():
            return Departure("retirement", "taken out of use")
        case ev.LoggingChanged():
            until = f" until {last.until}" if last.until else ""
            return Departure("rule-change", f"{'a' if last.is_logged else 'no'} hand log{until}")
        case ev.ControlLoosened():
            changes = (
                each.change for each in booking.events if isinstance(each, ev.ControlLoosened)
            )
            return Departure("control-change", f"loosened: {'; '.join(changes)}")
        case ev.CasinoConfigured() | ev.RulesChanged():
            differences = "; ".join(map(str, setting_differences(bookings)))
            return Departure("rule-change", differences or "the same rules, from a new time")
    return Departure("rule-change", f"see the entry {booking.entry}")


def _over_short(close: Booking) -> int:
    return sum(event.amount for event in close.events if isinstance(event, ev.OverShortPosted))


def _settings_in(booking: Booking) -> Settings | None:
    for event in booking.events:
        if isinstance(event, ev.CasinoConfigured):
            return asdict(Casino.from_settings(event.settings))  # with today's defaults filled in
        if isinstance(event, ev.TableOpened | ev.RulesChanged):
            return event.rules
    return None


def _starting_days(booking: Booking) -> dict[tuple[str, ...], str]:
    return {each.path: each.day for each in booking.events if isinstance(each, ev.SettingDated)}


def _fund_change(booking: Booking) -> Departure:
    match booking.events:
        case [ev.FundOpened() as opened, ev.ReserveRulesSet() as rules]:
            return Departure("new-fund", _in_words(rules), opened.opening + opened.opening_reserve)
        case [ev.FundOpened(opening=meter, opening_reserve=reserve)]:
            detail = f"meter by {dollars(meter):,}, reserve by {dollars(reserve):,}"
            return Departure("opening-corrected", detail, meter + reserve)
        case [ev.ReserveRulesSet() as rules]:
            return Departure("rule-change", _in_words(rules))
    return Departure("rule-change", f"plays for the fund {getattr(booking.events[0], 'fund', '')}")


def _in_words(rules: ev.ReserveRulesSet) -> str:
    return f"{dollars(rules.percent)}% to the reserve, and a reseed of {dollars(rules.reseed):,}"
