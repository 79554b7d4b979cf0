"""Postings that follow from a cage's slips and counts, whatever order the files came in.

Each write works out what is due, and posts the difference from what was posted before.
"""

from collections import Counter
from collections.abc import Callable, Iterable
from datetime import timedelta
from functools import partial

from domain import events as ev
from domain.accounting.accounts import TIPS, split_account
from domain.accounting.holdings import MARKERS_HELD, PRIZE_POOL, RETURNED_CHECKS
from domain.booking import Booking, unposted
from domain.calendar import FOREVER, Period
from domain.house.cages import Cage
from domain.ids import entry_id, id_key
from domain.rules.cage import SHORTFALL, Leg, shortfalls
from domain.rules.credit import debtors_of, paid_on_returned_checks
from ledger.commands.writing.journal import Journal
from projections.books import Books
from projections.facts.cage import holdings_at
from projections.facts.day_book import restated
from projections.models.cages import late_counts_since, legs_of
from projections.models.markers import moves_of_those_with_returned_checks
from projections.models.register import Subject
from projections.models.totals import account_change

APPLIED, LATE_COUNT = "payment-applied", "late-count"  # kinds of entry
KINDS = (SHORTFALL, APPLIED, LATE_COUNT)
_When = tuple[str, str]  # a gaming day, and a time in it


class CagePostings:
    def __init__(self, journal: Journal) -> None:
        self._journal = journal
        self._drawn_on: dict[str, str] = {}  # the toke box and prize pools, and the first day
        self._have_debts_moved = False
        self._first_late_day = FOREVER
        journal.watchers.append(self._watch)

    def _watch(self, booking: Booking) -> None:
        heading = booking.heading
        if booking.is_late or (heading.kind == "close" and booking.act == "reversed"):
            self._first_late_day = min(self._first_late_day, heading.day)
        if heading.kind == "hand" or heading.kind in KINDS:
            return
        self._have_debts_moved |= heading.kind == "merge"
        for account in booking.net:
            self._have_debts_moved |= account in (MARKERS_HELD, RETURNED_CHECKS)
            if account == TIPS or account.startswith(PRIZE_POOL):
                self._drawn_on[account] = min(self._drawn_on.get(account, FOREVER), heading.day)

    def finish(self, open_books: Callable[[], Books]) -> None:
        if self._drawn_on or self._have_debts_moved:
            self._journal.bring_totals_up()
        for account, day in sorted(self._drawn_on.items()):
            self._cover_shortfalls(account, day)
        if self._have_debts_moved:
            self._apply_payments(open_books())
        for cage in self._journal.house.cages.values() if self._first_late_day < FOREVER else ():
            self._post_late_counts(open_books, cage, self._first_late_day)
        self._drawn_on, self._have_debts_moved, self._first_late_day = {}, False, FOREVER

    def _cover_shortfalls(self, account: str, first_day: str) -> None:
        db = self._journal.db
        sign = 1 if account == TIPS else -1  # a pool's account falls as the pool grows
        legs = [
            leg._replace(cents=sign * leg.cents)
            for leg in legs_of(db, account, Period(first_day))
            if leg.day >= first_day
        ]
        held = sign * account_change(db, account, Period()) - sum(leg.cents for leg in legs)
        due = shortfalls(held, [leg for leg in legs if leg.kind != SHORTFALL])
        self._post_changes(
            (SHORTFALL, id_key(account)),
            (((leg.day, leg.played_at), cents) for leg, cents in due),
            [leg for leg in legs if leg.kind == SHORTFALL],
            partial(ev.ShortfallCovered, account=account),
        )

    def _apply_payments(self, books: Books) -> None:
        debtors = debtors_of(moves_of_those_with_returned_checks(books.db, FOREVER))
        due = paid_on_returned_checks(debtors)
        legs = legs_of(self._journal.db, RETURNED_CHECKS, Period())
        self._post_changes(
            (APPLIED,),
            (((share.payment.day, share.payment.played_at), share.cents) for share in due),
            [leg._replace(cents=-leg.cents) for leg in legs if leg.kind == APPLIED],
            ev.PaymentApplied,
        )

    def _post_changes(
        self,
        name: tuple[str, ...],
        due: Iterable[tuple[_When, int]],
        posted: Iterable[Leg],
        event: Callable[..., ev.Event],
    ) -> None:
        changes: Counter[_When] = Counter()
        for when, cents in due:
            changes[when] += cents
        for leg in posted:
            changes[leg.day, leg.played_at] -= leg.cents
        for (day, at), cents in sorted(changes.items()):
            if cents:
                self._post(Subject(entry_id(*name, day), name[0], day, at=at), event(amount=cents))

    def _post_late_counts(
        self, open_books: Callable[[], Books], cage: Cage, first_day: str
    ) -> None:
        """A late count's difference is posted at once, so that the next count does not show it."""
        self._journal.flush()
        late = late_counts_since(self._journal.db, cage.name, cage.first_day)
        cells = {(row.day, row.shift or None, row.cell) for row in late}
        for day in dict.fromkeys(row.day for row in late):
            entry = entry_id(LATE_COUNT, id_key(cage.name), day)
            history = self._journal.log.history(entry)
            moved = unposted(history)
            if day < first_day and not any(past.act == "reposting" for past in history[-1:]):
                continue
            posted: Counter[tuple[str | None, str]] = Counter()
            for past in (past for past in history if past.position not in moved):
                if isinstance(first := past.events[0], ev.LateCountPosted):
                    posted[past.heading.label, split_account(first.account)[0]] += first.amount
            self._journal.bring_totals_up()
            for holding in list(holdings_at(restated(open_books(), day), cage)):
                shift = holding.shift
                change = holding.closing - holding.expected - posted[shift.name, holding.name]
                if change and (day, shift.name, holding.name) in cells:
                    ends = shift.ends - timedelta(microseconds=1)
                    at = self._journal.house.casino.calendar.local_text(ends)
                    event = ev.LateCountPosted(account=holding.account, amount=change)
                    self._post(Subject(entry, LATE_COUNT, day, cage.name, shift.name, at), event)

    def _post(self, subject: Subject, event: ev.Event) -> None:
        self._journal.append(ev.EntryAmended, subject, [event], purpose=subject.kind)
