"""Keeping jackpots in play order, whatever order their hands arrive in.

Each table has a cursor: a place in play order, and the balance there. Every award before the
cursor is right. Moving it forward restates any award that has become wrong, and finishing moves
it to the end. Hands that arrive in order are always at the end already, and cost no query.

If hands jump back and forth, restating at every pass would store the same award many times. So
from the second jump back the cursor only adds up, and the finish goes over that stretch once.
"""

from collections.abc import Sequence
from dataclasses import dataclass

from domain import events as ev
from domain.accounting.accounts import net_by_account, places, split_account
from domain.booking import Booking
from domain.calendar import Period
from domain.jackpot import Award, play_order, settle_claim
from domain.money import dollars
from domain.rules.hands import raise_findings
from ledger.commands.writing.journal import Journal
from projections.models import jackpots as steps
from projections.models.findings import findings_of
from projections.models.register import Subject, subject_of
from projections.models.totals import account_change

_END = "~"
_STEPS_A_PAGE = 5000


@dataclass(slots=True)
class _Cursor:
    table: str
    order: str
    balance: int  # with every step up to and including `order`
    next_order: str | None = None  # of the first stored step after it
    jumps_back: int = 0
    unsettled_after: str = _END  # the earliest place sought since it began only adding up


class Jackpots:
    def __init__(self, journal: Journal) -> None:
        self._journal = journal
        self._db = journal.db
        self._cursors: dict[str, _Cursor] = {}
        self.restated: set[str] = set()

    def seek(self, table: str, order: str) -> int:
        """The balance at a place in play order. Call it before booking anything there."""
        cursor = self._cursors.get(table) or self._start(table)
        if order < cursor.order:
            cursor.jumps_back += 1
            self._jump(cursor, order)
        elif cursor.next_order is not None and cursor.next_order <= order:
            (self._walk if cursor.jumps_back < 2 else self._jump)(cursor, order)
        cursor.order = order
        if cursor.jumps_back >= 2:
            cursor.unsettled_after = min(cursor.unsettled_after, order)
        return cursor.balance

    def seek_for(self, subject: Subject, events: Sequence[ev.Event]) -> None:
        """Seek in every jackpot that these events, about to be booked, will move."""
        for account in net_by_account(ev.transfers_of(events, subject.table)):
            place, table = split_account(account)
            if place == "jackpot":
                self.seek(table, play_order(subject.entry, subject.day, subject.at or ""))

    def review(self, table: str, day: str) -> None:
        """Settle a jackpot's claims again from the start of a day, whose counts have changed."""
        self._journal.bring_totals_up()
        if earlier := self._cursors.pop(table, None):
            day = min(day, earlier.order, earlier.unsettled_after)
        self.seek(table, day)

    def booked(self, booking: Booking) -> None:
        """Take in a booking made at the place last sought."""
        for table, cents in booking.jackpot_changes().items():
            if cents:  # a table with no jackpot has no cursor
                self._cursors[table].balance += cents

    def finish(self) -> list[str]:
        """Returns a warning for each jackpot that is left below nothing."""
        for cursor in self._cursors.values():
            if cursor.unsettled_after < cursor.order:
                self._jump(cursor, cursor.unsettled_after)
            if cursor.next_order is not None:
                self._walk(cursor, _END)
        return [
            f"jackpot:{cursor.table} now stands at {dollars(cursor.balance):,}, since an"
            " adjustment took out more than it turns out to have held."
            " Reverse that, or seed it with adjust"
            for cursor in self._cursors.values()
            if cursor.balance < 0
        ]

    def _start(self, table: str) -> _Cursor:
        balance = account_change(self._db, places(table).jackpot, Period())
        cursor = self._cursors[table] = _Cursor(table, steps.last_step(self._db, table), balance)
        return cursor

    def _jump(self, cursor: _Cursor, order: str) -> None:
        self._journal.flush()
        change = steps.change_between(self._db, cursor.table, *sorted((order, cursor.order)))
        cursor.balance += change if order > cursor.order else -change
        cursor.order, cursor.next_order = order, steps.next_step(self._db, cursor.table, order)

    def _walk(self, cursor: _Cursor, until: str) -> None:
        self._journal.flush()
        while page := steps.steps_between(
            self._db, cursor.table, cursor.order, until, _STEPS_A_PAGE
        ):
            for step in page:
                cursor.balance += step.cents
                if step.counted is not None:
                    cursor.balance = step.counted
                elif step.is_claimed:
                    cursor.balance = self._restate(step.entry, cursor.balance)
            cursor.order = page[-1].order
        cursor.next_order = steps.next_step(self._db, cursor.table, until)

    def _restate(self, entry: str, left_as_booked: int) -> int:
        """Settle a hand's claim again, amend the hand if that differs, and say what is left."""
        claim, booked = steps.claim_and_awards(self._db, entry)
        balance = left_as_booked + sum(award.taken for award in booked.values())
        awards, findings, left = settle_claim(claim, balance)
        events: list[ev.Event] = [
            ev.JackpotRestated(
                player=party,
                amount=award.paid - old.paid,
                covered=award.covered - old.covered,
                balance=balance,
            )
            for party, award in awards.items()
            if award != (old := booked.get(party, Award()))
        ]
        stored = [
            finding
            for finding in findings_of(self._db, entry)
            if finding.kind == "wrong-jackpot-payout"
        ]
        events += self._journal.finding_changes(stored, raise_findings(entry, findings))
        if events:
            subject = subject_of(self._db, entry)
            self._journal.append(ev.EntryAmended, subject, events, purpose="restatement")
            self.restated.add(entry)
        return left
