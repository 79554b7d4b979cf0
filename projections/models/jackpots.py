"""Each jackpot fund's history in play order: the steps of its balance, and the claims on it."""

import json
from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from domain import events as ev
from domain.accounting.accounts import meter_of, reserve_of
from domain.booking import Booking
from domain.calendar import Period
from domain.games.ruling import Claim
from domain.house.house import House
from domain.play_order import AFTER_ALL_PLAY, count_order, day_of
from domain.rules.jackpots import fund_steps
from domain.rules.jackpots.fund_steps import FundStep
from domain.rules.jackpots.paying import WRONG_PAYOUT, Award, Balance, BookedClaim, Settlement
from domain.rules.jackpots.roll_forward import PlayPosting
from projections.models.days import COUNTS, CountRow
from projections.models.findings import StoredFinding, findings_where
from projections.models.register import BOOKINGS, ENTRIES, POSTINGS
from projections.models.totals import ACCOUNT_TOTALS, account_change, totals_where
from projections.store.database import Database, Record, marks
from projections.store.read_model import Changes, ReadModel, RevisedTable, StoredTable


class StepRow(NamedTuple):
    """Something that moved a fund. A closed day's count is a step too."""

    fund: str
    day: str
    play_order: str
    is_late: int  # 1 if the step corrects a closed day's count, because of a late entry or count
    entry: str
    meter: int
    reserve: int


class ClaimRow(NamedTuple):
    entry: str
    fund: str
    play_order: str
    table_name: str
    winner: str | None
    derived: int
    is_partial: int
    undue: str  # JSON: the parties who were paid a share that was not theirs
    ended_at: str | None  # only in a shared fund
    reseeded: int


class AwardRow(NamedTuple):
    entry: str
    party: str
    paid: int
    covered: int  # the part that the tray bore


class PayingRow(NamedTuple):
    """A booking that made, restated, took back or moved an award."""

    posting_day: str
    position: int
    entry: str
    table_name: str | None
    act: str


_AWARD_FLOWS = {"jackpot-award", "jackpot-cover", "jackpot-to-house", "reseed"}
PAYINGS = StoredTable("jackpot_payings", PayingRow, ["posting_day", "position"], ["position"])
_RECENT_STEPS = """
    fund IN (SELECT fund FROM funds UNION SELECT table_name FROM house_tables)
    AND day >= (SELECT MIN(day) FROM bookings WHERE position > {after})
"""
STEPS = RevisedTable(
    "jackpot_steps", StepRow, ["fund", "day", "play_order", "is_late"], near=_RECENT_STEPS
)
CLAIMS = RevisedTable("jackpot_claims", ClaimRow, ["entry"], ["fund", "play_order"])
AWARDS = RevisedTable("jackpot_awards", AwardRow, ["entry", "party"]).naming_players(party=str)


def _row(step: FundStep, booking: Booking) -> StepRow:
    return StepRow(step.fund, day_of(step.order), step.order, 0, booking.entry, *step[2:])


def _paying(heading: ev.Heading, booking: Booking, changes: Changes) -> None:
    if booking.version == 1 and heading.kind == "hand" and ev.JackpotPaid not in booking.types:
        return  # as for nearly every hand
    if booking.act == "restatement" or any(move.flow in _AWARD_FLOWS for move in booking.transfers):
        about = booking.entry, heading.table, booking.act
        changes.insert(PAYINGS, PayingRow(heading.posting_day, booking.position, *about))


def _booked(_: ev.EntryBooked, booking: Booking, changes: Changes) -> None:
    if steps := fund_steps.steps_in_play(booking):
        changes.insert(STEPS, *(_row(step, booking) for step in steps))


def _amended(_: ev.EntryAmended, booking: Booking, changes: Changes) -> None:
    for step in fund_steps.steps_in_play(booking):
        changes.add(STEPS, _row(step, booking), "meter", "reserve")


def _reversed(heading: ev.EntryReversed, booking: Booking, changes: Changes) -> None:
    if heading.at:
        for fund in fund_steps.fund_changes(booking):
            changes.delete(STEPS, fund=fund, day=heading.day, entry=booking.entry)
        changes.delete(CLAIMS, entry=booking.entry)
        changes.delete(AWARDS, entry=booking.entry)


def _claimed(event: ev.JackpotClaimed, booking: Booking, changes: Changes) -> None:
    table, order = booking.heading.table or "", fund_steps.began_order(booking)
    flags = int(event.derived), int(isinstance(event, ev.JackpotShared))
    undue = json.dumps(getattr(event, "undue", ()))
    row = ClaimRow(booking.entry, table, order, table, event.winner, *flags, undue, None, 0)
    changes.insert(CLAIMS, row)


def _fund_claimed(event: ev.FundClaimed, booking: Booking, changes: Changes) -> None:
    if booking.act != "restatement":
        order = fund_steps.claim_order(fund_steps.began_order(booking), event.at)
        moved = "fund = ?, play_order = ?, ended_at = ?"
        changes.update(CLAIMS, moved, event.fund, order, event.at, entry=booking.entry)
    if event.reseeded:
        changes.update(CLAIMS, "reseeded = reseeded + ?", event.reseeded, entry=booking.entry)


def _paid(event: ev.JackpotPaid, booking: Booking, changes: Changes) -> None:
    if ev.HandVoided not in booking.types:
        _award(AwardRow(booking.entry, event.player, event.amount, 0), changes)


def _covered(event: ev.JackpotCovered, booking: Booking, changes: Changes) -> None:
    _award(AwardRow(booking.entry, event.player, 0, event.amount), changes)


def _restated(event: ev.JackpotRestated, booking: Booking, changes: Changes) -> None:
    _award(AwardRow(booking.entry, event.player, event.amount, event.covered), changes)


def _award(row: AwardRow, changes: Changes) -> None:
    changes.add(AWARDS, row, "paid", "covered")


def _closed(_: ev.DayClosed, booking: Booking, changes: Changes) -> None:
    for step in fund_steps.counted_steps(booking):
        changes.add(STEPS, _row(step, booking), "meter", "reserve")


def _reopened(_: ev.DayReopened, booking: Booking, changes: Changes) -> None:
    changes.delete(STEPS, entry=booking.entry)


def _absorbed(leg: ev.LegAbsorbed, _: Booking, changes: Changes) -> None:
    if step := fund_steps.absorbed_step(leg):
        row = StepRow(step.fund, leg.counted_on, step.order, 1, "", *step[2:])
        changes.add(STEPS, row, "meter", "reserve")


MODEL = ReadModel(
    "jackpots",
    version=2,
    tables=[STEPS, CLAIMS, AWARDS, PAYINGS],
    folds={
        ev.Heading: _paying,
        ev.EntryBooked: _booked,
        ev.EntryAmended: _amended,
        ev.EntryReversed: _reversed,
        ev.JackpotClaimed: _claimed,
        ev.FundClaimed: _fund_claimed,
        ev.JackpotPaid: _paid,
        ev.JackpotCovered: _covered,
        ev.JackpotRestated: _restated,
        ev.DayClosed: _closed,
        ev.DayReopened: _reopened,
        ev.LegAbsorbed: _absorbed,
    },
)

# A stretch of one fund's steps: after one place in play order, up to and including another.
_STRETCH = """
    FROM jackpot_steps WHERE fund = ? AND (day, play_order) > (?, ?) AND (day, play_order) <= (?, ?)
"""


def _stretch(fund: str, after: str, until: str) -> tuple[str, ...]:
    return fund, day_of(after), after, day_of(until), until


def balance_now(db: Database, fund: str) -> Balance:
    accounts = meter_of(fund), reserve_of(fund)
    return Balance(*(account_change(db, account, Period()) for account in accounts))


def balance_at(db: Database, fund: str, order: str) -> Balance:
    """What the books show in a fund, with every step up to and including a place in play order."""
    return balance_now(db, fund).less(change_between(db, fund, order, AFTER_ALL_PLAY))


def change_between(db: Database, fund: str, after: str, until: str) -> Balance:
    statement = f"SELECT SUM(meter), SUM(reserve) {_STRETCH}"
    [(meter, reserve)] = db.over(STEPS).rows(statement, *_stretch(fund, after, until))
    return Balance(meter or 0, reserve or 0)


def flow_in(db: Database, accounts: Sequence[str], flow: str, period: Period) -> int:
    """What one flow added to some accounts together."""
    condition = f"account IN ({marks(accounts)}) AND flow = ?"
    totals, parameters = totals_where("account_totals", period, condition, *accounts, flow)
    return int(db.over(ACCOUNT_TOTALS).value(f"SELECT SUM(cents) FROM {totals}", *parameters) or 0)


def flow_after(db: Database, accounts: Sequence[str], flow: str, day: str) -> dict[str, int]:
    """The same for each posting day after this one."""
    statement = f"""
        SELECT span, SUM(cents) FROM account_totals WHERE account IN ({marks(accounts)})
        AND flow = ? AND grain = 'day' AND span > ? GROUP BY 1
    """
    return dict(db.over(ACCOUNT_TOTALS).rows(statement, *accounts, flow, day))


def last_step(db: Database, fund: str) -> str:
    statement = """
        SELECT play_order FROM jackpot_steps WHERE fund = ?
        ORDER BY day DESC, play_order DESC LIMIT 1
    """
    return db.over(STEPS).value(statement, fund) or ""


def steps_between(db: Database, fund: str, after: str, until: str) -> list[Record]:
    """(play order, change in the meter, change in the reserve), in order."""
    statement = f"SELECT play_order, meter, reserve {_STRETCH} ORDER BY day, play_order"
    return db.over(STEPS).rows(statement, *_stretch(fund, after, until))


def count_steps(db: Database, fund: str, period: Period) -> int:
    span = _stretch(fund, period.first, count_order(period.last))
    return int(db.over(STEPS).value(f"SELECT COUNT(*) {_STRETCH}", *span))


def meter_steps(db: Database, fund: str, period: Period) -> Iterator[Record]:
    """(play order, entry, change in the meter) for a period, in order and in bounded memory."""
    statement = f"SELECT play_order, entry, meter {_STRETCH} ORDER BY day, play_order"
    return db.over(STEPS).stream(statement, *_stretch(fund, period.first, count_order(period.last)))


def claims_between(db: Database, fund: str, after: str, until: str) -> list[tuple[str, str]]:
    """(play order, entry), in order."""
    statement = """
        SELECT play_order, entry FROM jackpot_claims
        WHERE fund = ? AND play_order > ? AND play_order <= ? ORDER BY play_order
    """
    return db.over(CLAIMS).rows(statement, fund, after, until)


def booked_claims(db: Database, house: House, entries: Sequence[str]) -> dict[str, BookedClaim]:
    among = f"entry IN ({marks(entries)})"
    awards: dict[str, dict[str, Award]] = defaultdict(dict)
    for entry, party, paid, covered in AWARDS.select(db, among, *entries):
        awards[entry][party] = Award(paid, covered)
    claims = {}
    for row in CLAIMS.select(db, among, *entries):
        logged = {party: award.paid for party, award in awards[row.entry].items()}
        undue = tuple(json.loads(row.undue))
        claims[row.entry] = BookedClaim(
            row.table_name,
            row.play_order,
            row.ended_at,
            Claim(row.winner, None if row.derived else logged, bool(row.is_partial), undue),
            Settlement(awards[row.entry], row.reseeded),
            house.fund_terms(row.table_name, day_of(row.play_order)),
        )
    return claims


def fund_counts(db: Database, fund: str, since: str, first_open: str, last: str) -> list[CountRow]:
    """A fund's counts on open days, from its last count before one day to the end of another."""
    earlier = "SELECT MAX(day) FROM counts WHERE table_name = ? AND cell = 'jackpot' AND day < ?"
    first = max(db.over(COUNTS).value(earlier, fund, since) or since, first_open)
    of_fund = "table_name = ? AND cell IN ('jackpot', 'reserve') AND day BETWEEN ? AND ?"
    return COUNTS.select(db, of_fund, fund, first, last)


def payout_findings(db: Database, entries: Sequence[str]) -> list[StoredFinding]:
    return findings_where(db, f"entry IN ({marks(entries)}) AND kind = ?", *entries, WRONG_PAYOUT)


def entries_with_awards(db: Database, period: Period, least_cents: int = 0) -> list[str]:
    """Every entry that had an award of this much posted in a period, and a few that did not.

    An entry with a second booking may have had an award that was since reversed or restated.
    """
    statement = """
        SELECT DISTINCT entry FROM jackpot_payings AS hand WHERE posting_day BETWEEN ? AND ? AND (
            EXISTS (SELECT 1 FROM jackpot_awards WHERE entry = hand.entry AND paid >= ?)
            OR EXISTS (
                SELECT 1 FROM bookings WHERE entry = hand.entry AND position <> hand.position
            )
        )
    """
    tables = db.over(PAYINGS, AWARDS, BOOKINGS)
    return [entry for (entry,) in tables.rows(statement, period.first, period.last, least_cents)]


def entries_moving_funds(db: Database, period: Period) -> list[str]:
    """The adjustments, and the tables' balances brought to funds, that a period posted."""
    statement = """
        SELECT DISTINCT entry FROM bookings
        WHERE posting_day BETWEEN ? AND ? AND kind IN ('adjustment', 'joining')
    """
    return [entry for (entry,) in db.over(BOOKINGS).rows(statement, period.first, period.last)]


def play_postings(db: Database, account: str, period: Period) -> Iterator[PlayPosting]:
    statement = """
        SELECT account, entry, kind, day, table_name, label, played_at, cents
        FROM postings JOIN bookings ON bookings.position = postings.position
        WHERE account = ? AND postings.posting_day BETWEEN ? AND ?
        AND kind IN ('hand', 'jackpot-payout', 'takings') AND day = postings.posting_day
    """
    rows = db.over(POSTINGS, BOOKINGS).rows(statement, account, period.first, period.last)
    return map(PlayPosting._make, rows)


class HandAward(NamedTuple):
    day: str
    table: str
    hand: str
    party: str
    paid: int
    covered: int
    entry: str


def hand_awards(db: Database, period: Period) -> list[HandAward]:
    """The awards in a period's hands as they now stand, the largest first."""
    statement = """
        SELECT day, table_name, label, party, paid, covered, entries.entry FROM entries
        JOIN jackpot_awards ON jackpot_awards.entry = entries.entry
        WHERE day BETWEEN ? AND ? AND kind = 'hand' AND paid > 0
        ORDER BY paid DESC, day, entries.entry, party
    """
    rows = db.over(ENTRIES, AWARDS).rows(statement, period.first, period.last)
    return list(map(HandAward._make, rows))
