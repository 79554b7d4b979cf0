"""Adjustments: real movements of chips that no play log or slip shows.

`adjustment_for` works out what was asked for. `repeat_of` recognises a retry. Otherwise
`decide_adjustment` books it, and `as_booked` says what became of it.
"""

from collections.abc import Collection
from datetime import datetime, timedelta
from typing import NamedTuple

from domain import events as ev
from domain.accounting.accounts import split_account
from domain.booking import Booking, Decision, Draft, Subject
from domain.entries.identity import digest
from domain.house.house import House
from domain.ids import MOST_ID_CHARACTERS, entry_id, id_key, label_key
from domain.money import dollars
from domain.problems import refusal
from domain.rules.corrections.accounts import Names, account_named, kind_of, table_of
from domain.rules.corrections.reversing import reversal_step
from domain.rules.jackpots.funds import as_seed, refuse_if_in_a_fund
from domain.signoff import storable
from domain.steps import parameter, step, words


class AdjustmentAsked(NamedTuple):
    """As it was typed. With neither a day nor a time, the chips moved now."""

    source: str
    target: str
    cents: int
    ref: str
    day: str | None = None  # they moved after this gaming day's last hand
    at: str | None = None  # they moved at this time


class Adjustment(NamedTuple):
    subject: Subject
    move: ev.ChipsMoved
    is_timed: bool  # whether a day or a time was given

    @property
    def fingerprint(self) -> str:
        """The time counts only if it was given, so that a retry tomorrow is still a repeat."""
        move = self.move
        at = self.subject.at if self.is_timed else None
        made_good = f"\0{move.finding}" if isinstance(move, ev.HandMadeGood) else ""
        return digest(f"{move.source}\0{move.target}\0{move.amount}\0{at}{made_good}")


class EarlierVersions(NamedTuple):
    """What has been booked under the same ref."""

    standing: str | None = None  # the fingerprint of the version that is not reversed
    ever_booked: Collection[str] = ()  # the fingerprint of every version


def adjustment_for(
    asked: AdjustmentAsked, names: Names, now: datetime, first_open_day: str
) -> Adjustment:
    calendar = names.house.casino.calendar
    if asked.day is not None and asked.at is not None:
        remedy = words("Give ", parameter("day"), " or ", parameter("at"), ".")
        raise refusal("a day and a time were both given", remedy)
    if asked.at is not None:
        moment = calendar.parse_time(asked.at)
    elif asked.day is not None:
        moment = calendar.end_of(asked.day) - timedelta(microseconds=1)
    elif calendar.gaming_day(now) < first_open_day:
        moment = calendar.start_of(first_open_day)  # today's count did not hold these chips
    else:
        moment = now

    source = account_named(names, asked.source)
    target = account_named(names._replace(may_be_new=True), asked.target)
    if source == target:
        raise refusal(f"both accounts are {source}", "Name two different accounts.")
    if not asked.cents:
        raise refusal("the amount is 0", "Give the value of the chips that moved.")
    label = storable(asked.ref, parameter("ref"))
    if len(label) > MOST_ID_CHARACTERS:
        cause = words(parameter("ref"), " is too long")
        raise refusal(cause, f"Keep it to {MOST_ID_CHARACTERS} characters.")

    entry, day = entry_id("adjustment", label_key(label)), calendar.gaming_day(moment)
    table = table_of(target) or table_of(source)
    return Adjustment(
        Subject(entry, "adjustment", day, table, label, calendar.local_text(moment)),
        as_seed(names.house, ev.ChipsMoved(source=source, target=target, amount=asked.cents)),
        is_timed=asked.day is not None or asked.at is not None,
    )


def repeat_of(adjustment: Adjustment, earlier: EarlierVersions) -> Decision | None:
    """None if the adjustment is new. A ref can be used again only after a reversal."""
    entry = adjustment.subject.entry
    if adjustment.fingerprint == earlier.standing:
        return Decision(f"{entry} is already booked.", entry)
    if adjustment.fingerprint in earlier.ever_booked:
        warning = words("to book it again, use a new ", parameter("ref"))
        return Decision(
            f"This version of {entry} was reversed, and stays so.", entry, (), [warning]
        )
    if earlier.standing:
        raise refusal(
            f"{entry} is already booked with other accounts, amount or time",
            words("Use a new ", parameter("ref"), ", or first run: ", reversal_step(entry)),
        )
    return None


class AdjustmentFacts(NamedTuple):
    house: House
    open_today: str  # today, or the first open day if today is closed
    source_balance: int = 0  # as it stands now
    source_held: int | None = None  # for a jackpot or a reserve: what it held when the chips moved
    is_new_player: bool = False  # whether the chips went to someone on their first visit


def decide_adjustment(adjustment: Adjustment, facts: AdjustmentFacts) -> Decision:
    subject, move, _ = adjustment
    if subject.day > facts.open_today:
        raise refusal(f"{subject.day} has not begun", "Give the day on which the chips moved.")
    for account in (move.source, move.target):
        place, owner = split_account(account)
        if place != "player" and (cage := facts.house.cages.get(owner)) and not cage.is_main:
            cage.refuse_unless_open_on(subject.day)
        table = facts.house.tables.get(id_key(owner))
        if kind_of(account).is_emptied_at_retirement and table and table.retired_on:
            raise refusal(f"table {table.name} is retired", "Reverse its retirement first.")
        refuse_if_in_a_fund(facts.house, account, subject.day)
    if (held := facts.source_held) is not None and move.amount > held:
        raise refusal(
            f"{move.source} held only {dollars(held):,} on {subject.day}",
            words("Check the amount and the day against: ", step("balances jackpots")),
        )
    warnings = []
    if facts.is_new_player:
        newcomer = split_account(move.target)[1]
        warnings.append(f"{newcomer} is new to the ledger. If the id is mistyped, reverse this")
    # This is not refused, because the tray's fill may be yet to come.
    if kind_of(move.source).warns_below_zero and (left := facts.source_balance - move.amount) < 0:
        warnings.append(f"{move.source} now stands at {dollars(left):,}; check the amount")
    draft = Draft(subject, [move], details={"fingerprint": adjustment.fingerprint})
    summary = f"Moved {dollars(move.amount):,} from {move.source} to {move.target}"
    return Decision(summary, subject.entry, [draft], warnings)


def as_booked(decision: Decision, booking: Booking) -> Decision:
    """Adds what only the journal knows: the posting day, and what closed counts already held."""
    absorbed = [
        f"the closed count of {event.counted_on} already showed this in {event.account}, so that"
        " side went to over/short. If the chips moved after the count, reverse this adjustment and"
        " give an open day"
        for event in booking.events
        if isinstance(event, ev.LegAbsorbed)
    ]
    late = " as a prior-period item" if booking.is_late else ""
    summary = f"{decision.summary}{late} on {booking.heading.posting_day}, as {booking.entry}."
    return Decision(summary, booking.entry, (), [*decision.warnings, *absorbed])
