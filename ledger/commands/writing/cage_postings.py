"""Postings that follow from a cage's slips and counts, whatever order the files came in.

Each write works out what is due, and posts the difference from what was posted before.
"""

from collections import Counter
from collections.abc import Callable, Iterable
from functools import partial

from domain import events as ev
from domain.accounting.accounts import TIPS
from domain.accounting.holdings import MARKERS_HELD, PRIZE_POOL, RETURNED_CHECKS
from domain.booking import Booking
from domain.calendar import FOREVER, Period
from domain.ids import entry_id, id_key
from domain.rules.cage import SHORTFALL, Leg, shortfalls
from domain.rules.credit import paid_on_returned_checks
from domain.rules.late_counts import late_over_short, may_change_late_counts
from ledger.commands.writing.journal import Journal
from projections.books import Books
from projections.facts.counts.cages import counted_late
from projections.facts.credit import whole_histories
from projections.models.days import first_open_day
from projections.models.markers import with_returned_checks
from projections.models.queries.cages import legs_of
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
        self._is_any_late = False
        journal.watchers.append(self._watch)

    def _watch(self, booking: Booking) -> None:
        heading = booking.heading
        self._is_any_late |= may_change_late_counts(booking)
        if heading.kind == "hand" or heading.kind in KINDS:
            return
        self._have_debts_moved |= heading.kind == "merge"
        for account in booking.net:
            self._have_debts_moved |= account in (MARKERS_HELD, RETURNED_CHECKS)
            if account == TIPS or account.startswith(PRIZE_POOL):
                self._drawn_on[account] = min(self._drawn_on.get(account, FOREVER), heading.day)

    def finish(self, books: Callable[[], Books]) -> None:
        if self._drawn_on or self._have_debts_moved:
            self._journal.bring_totals_up()
        for account, day in sorted(self._drawn_on.items()):
            self._cover_shortfalls(account, day)
        if self._have_debts_moved:
            self._apply_payments(books())
        if self._is_any_late and self._journal.house.cages:
            self._post_late_counts(books())
        self._drawn_on, self._have_debts_moved, self._is_any_late = {}, False, False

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
        debtors = whole_histories(books, with_returned_checks(books.db))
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

    def _post_late_counts(self, books: Books) -> None:
        """A late count's difference is posted at once, so that the next count does not show it."""
        journal = self._journal
        journal.bring_totals_up()
        if first_open_day(journal.db) != journal.first_open_day:
            return  # this write has just closed the day, and brought each cage to its own count
        for cage in journal.house.cages.values():
            for account, shift, by_count, by_books in counted_late(
                books, cage, journal.first_open_day
            ):
                if event := late_over_short(account, shift, by_count=by_count, by_books=by_books):
                    at = journal.house.casino.calendar.local_text(shift.last_moment)
                    entry = entry_id(LATE_COUNT, id_key(cage.name), shift.day)
                    self._post(
                        Subject(entry, LATE_COUNT, shift.day, cage.name, shift.name, at), event
                    )

    def _post(self, subject: Subject, event: ev.Event) -> None:
        self._journal.append(ev.EntryAmended, subject, [event], purpose=subject.kind)
