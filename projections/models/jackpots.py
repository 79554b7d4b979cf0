"""Each jackpot's history in play order."""

from typing import NamedTuple

from domain import events as ev
from domain.accounting.accounts import places, split_account
from domain.booking import REPOSTING, UNPOSTING, Booking
from domain.jackpot import Award, Claim, count_order, play_order
from projections.store.database import Database
from projections.store.read_model import Changes, ReadModel, RevisedTable, StoredTable


class StepRow(NamedTuple):
    """Something that moved a jackpot. A closed day's count is a step too."""

    table_name: str
    play_order: str
    entry: str
    cents: int
    counted: int | None = None


class ClaimRow(NamedTuple):
    entry: str
    winner: str | None
    derived: int
    is_partial: int


class AwardRow(NamedTuple):
    entry: str
    party: str
    paid: int
    covered: int  # the part that the tray bore
    wager: int  # the party's jackpot bet in that hand


class PayingRow(NamedTuple):
    """A booking that made, restated, took back or moved an award."""

    posting_day: str
    position: int
    entry: str
    table_name: str | None
    act: str


_AWARD_FLOWS = {"jackpot-award", "jackpot-cover", "jackpot-to-house"}
PAYINGS = StoredTable("jackpot_payings", PayingRow, ["posting_day", "position"], ["position"])
STEPS = RevisedTable("jackpot_steps", StepRow, ["table_name", "play_order"])
CLAIMS = RevisedTable("jackpot_claims", ClaimRow, ["entry"])
AWARDS = RevisedTable("jackpot_awards", AwardRow, ["entry", "party"])


def _order(booking: Booking) -> str:
    return play_order(booking.entry, booking.heading.day, booking.heading.at or "")


def _paying(heading: ev.Heading, booking: Booking, changes: Changes) -> None:
    if booking.version == 1 and ev.JackpotPaid not in booking.types:
        return  # as for nearly every hand
    if booking.act == "restatement" or any(move.flow in _AWARD_FLOWS for move in booking.transfers):
        about = booking.entry, heading.table, booking.act
        changes.insert(PAYINGS, PayingRow(heading.posting_day, booking.position, *about))


def _booked(heading: ev.EntryBooked, booking: Booking, changes: Changes) -> None:
    if heading.at:  # an opening and a close have no place in play
        for table, cents in booking.jackpot_changes().items():
            changes.insert(STEPS, StepRow(table, _order(booking), booking.entry, cents))


def _reopened(_: ev.DayReopened, booking: Booking, changes: Changes) -> None:
    changes.delete(STEPS, entry=booking.entry)


def _amended(heading: ev.EntryAmended, booking: Booking, changes: Changes) -> None:
    if heading.purpose in (UNPOSTING, REPOSTING):  # its place in play is as it was
        return
    for table, cents in booking.jackpot_changes().items():
        changes.add(STEPS, StepRow(table, _order(booking), booking.entry, cents), "cents")


def _reversed(heading: ev.EntryReversed, booking: Booking, changes: Changes) -> None:
    if heading.at:
        for table in {heading.table, *booking.jackpot_changes()} - {None}:
            changes.delete(STEPS, table_name=table, play_order=_order(booking))
        changes.delete(CLAIMS, entry=booking.entry)
        changes.delete(AWARDS, entry=booking.entry)


def _claimed(event: ev.JackpotClaimed, booking: Booking, changes: Changes) -> None:
    table = booking.heading.table or ""
    flags = int(event.derived), int(isinstance(event, ev.JackpotShared))
    changes.insert(CLAIMS, ClaimRow(booking.entry, event.winner, *flags))
    if places(table).jackpot not in booking.net:  # it moved nothing, yet can be restated
        changes.insert(STEPS, StepRow(table, _order(booking), booking.entry, 0))


def _paid(event: ev.JackpotPaid, booking: Booking, changes: Changes) -> None:
    if ev.HandVoided not in booking.types:
        _award(booking, event.player, event.amount, 0, changes)


def _covered(event: ev.JackpotCovered, booking: Booking, changes: Changes) -> None:
    _award(booking, event.player, 0, event.amount, changes)


def _restated(event: ev.JackpotRestated, booking: Booking, changes: Changes) -> None:
    _award(booking, event.player, event.amount, event.covered, changes)


def _award(booking: Booking, party: str, paid: int, covered: int, changes: Changes) -> None:
    bets = (event for event in booking.events if isinstance(event, ev.JackpotBetPlaced))
    wager = sum(bet.amount for bet in bets if bet.player == party)
    changes.add(AWARDS, AwardRow(booking.entry, party, paid, covered, wager), "paid", "covered")


def _checked(event: ev.CountChecked, booking: Booking, changes: Changes) -> None:
    if event.check == "jackpot" and event.counted is not None:
        posted = event.counted - event.expected
        order = count_order(booking.heading.day, getattr(event, "ends", None))
        changes.insert(STEPS, StepRow(event.table, order, booking.entry, posted, event.counted))


def _absorbed(event: ev.LegAbsorbed, _: Booking, changes: Changes) -> None:
    place, table = split_account(event.account)
    if place == "jackpot":
        order = count_order(event.counted_on, getattr(event, "ends", None))
        changes.update(STEPS, "cents = cents - ?", event.amount, table_name=table, play_order=order)


MODEL = ReadModel(
    "jackpots",
    version=1,
    tables=[STEPS, CLAIMS, AWARDS, PAYINGS],
    folds={
        ev.Heading: _paying,
        ev.EntryBooked: _booked,
        ev.EntryAmended: _amended,
        ev.EntryReversed: _reversed,
        ev.JackpotClaimed: _claimed,
        ev.JackpotPaid: _paid,
        ev.JackpotCovered: _covered,
        ev.JackpotRestated: _restated,
        ev.CountChecked: _checked,
        ev.DayReopened: _reopened,
        ev.LegAbsorbed: _absorbed,
    },
)


class Step(NamedTuple):
    order: str
    entry: str
    cents: int
    counted: int | None  # a closed count, to which the jackpot was brought
    is_claimed: int


def last_step(db: Database, table: str) -> str:
    statement = "SELECT MAX(play_order) FROM jackpot_steps WHERE table_name = ?"
    return db.value(statement, table) or ""


def next_step(db: Database, table: str, after: str) -> str | None:
    statement = "SELECT MIN(play_order) FROM jackpot_steps WHERE table_name = ? AND play_order > ?"
    order: str | None = db.value(statement, table, after)
    return order


def steps_between(db: Database, table: str, after: str, until: str, limit: int) -> list[Step]:
    rows = db.rows(
        "SELECT play_order, entry, cents, counted,"
        " (SELECT COUNT(*) FROM jackpot_claims AS claim WHERE claim.entry = step.entry)"
        " FROM jackpot_steps AS step WHERE table_name = ? AND play_order > ? AND play_order <= ?"
        " ORDER BY play_order LIMIT ?",
        table,
        after,
        until,
        limit,
    )
    return list(map(Step._make, rows))


def change_between(db: Database, table: str, after: str, until: str) -> int:
    statement = (
        "SELECT SUM(cents) FROM jackpot_steps"
        " WHERE table_name = ? AND play_order > ? AND play_order <= ?"
    )
    return db.value(statement, table, after, until) or 0


def claim_and_awards(db: Database, entry: str) -> tuple[Claim, dict[str, Award]]:
    [claim] = CLAIMS.select(db, "entry = ?", entry)
    rows = AWARDS.select(db, "entry = ?", entry)
    logged = None if claim.derived else {row.party: row.paid for row in rows}
    awards = {row.party: Award(row.paid, row.covered) for row in rows}
    return Claim(claim.winner, logged, bool(claim.is_partial)), awards
