"""Keeping every jackpot award right, whatever order the hands arrive in.

Whoever books something that moves a fund tells `Jackpots.booked`. The claims after that place in
play order are then in doubt, and are settled again by the rules in domain/rules/jackpots/paying.py.
Only a hand whose award changes is amended.
"""

from bisect import bisect_left, insort
from collections.abc import Sequence
from typing import NamedTuple

from domain import events as ev
from domain.booking import Booking
from domain.play_order import AFTER_ALL_PLAY, instant_of, play_order
from domain.rules.intake.hands import PaidHand, raise_findings, settle_hand
from domain.rules.jackpots import fund_steps, funds
from domain.rules.jackpots.paying import Balance, BookedClaim, restate, settle_slip
from ledger.commands.writing.journal import Journal
from ledger.commands.writing.meters import Meter
from projections.facts.jackpots.funds import seed_in
from projections.models.findings import StoredFinding
from projections.models.jackpots import booked_claims, claims_between, payout_findings
from projections.models.register import Subject, look_up

_CLAIMS_READ_AT_ONCE = 200


class _StoredClaim(NamedTuple):
    subject: Subject
    booked: BookedClaim
    findings: list[StoredFinding]


class _FundInWrite:
    """One fund's claims during a write, and how far they are known to be right."""

    def __init__(self) -> None:
        self.doubted_from = AFTER_ALL_PLAY  # the claims before this place in play order are right
        self.put_off_from = AFTER_ALL_PLAY  # or else are left for the end of the write
        self.claims: list[tuple[str, str]] = []  # (play order, entry), in order
        self.claims_after = AFTER_ALL_PLAY  # `claims` has all of those after this place


class Jackpots:
    def __init__(self, journal: Journal) -> None:
        self._journal = journal
        self._house = journal.house
        self._funds: dict[str, _FundInWrite] = {}
        self._meters: dict[str, Meter] = {}
        self._stored: dict[str, _StoredClaim] = {}  # read ahead, by entry
        self._amended: set[str] = set()
        self._new_in_shared_funds: set[str] = set()
        self.restated: set[str] = set()

    def settle_hand(self, subject: Subject, hand: PaidHand) -> list[ev.Event]:
        """The events that follow `hand.events`, in a hand that is about to be booked."""
        table = subject.table or ""
        if not hand.has_jackpot:
            return settle_hand(subject.entry, table, hand)
        terms, began = self._house.fund_terms(table, subject.day), _order_of(subject)
        ended = fund_steps.claim_order(began, hand.ended_at) if terms.is_shared else began
        # A hand that claims nothing need not wait for awards that its own bets are about to change.
        self._settle(terms.fund, ended if hand.claim else began)
        before = self._meter(terms.fund).at(ended)
        return settle_hand(subject.entry, table, hand, terms, before)

    def settle_slip(self, subject: Subject, events: Sequence[ev.Event]) -> list[ev.Event]:
        """All the events of a slip that is about to be booked."""
        if isinstance(paid := events[0], ev.JackpotPaid):
            terms = self._house.fund_terms(subject.table or "", subject.day)
            if terms.is_shared:
                order = fund_steps.claim_order(_order_of(subject), paid.at)
                return [*events, *settle_slip(paid, terms, self._held(terms.fund, order))]
        return list(events)

    def held_for(self, fund: str, subject: Subject) -> Balance:
        """What an adjustment that is about to be booked may take from a fund.

        Adjustments that name only their day share one instant, so any may draw on another.
        """
        order = _order_of(subject)
        held = self._held(fund, order), self._held(fund, instant_of(order) + AFTER_ALL_PLAY)
        return Balance(max(each.meter for each in held), max(each.reserve for each in held))

    def booked(self, booking: Booking) -> None:
        """Take in a booking that may have moved a fund."""
        if booking.heading.kind == "adjustment":
            self._refuse_if_seed_is_overdrawn(booking)
        if isinstance(booking.heading, ev.EntryReversed):
            table, day = booking.heading.table or "", booking.heading.day
            claimed = [self._house.fund_terms(table, day).fund] if table else []
            for fund in {*fund_steps.fund_changes(booking), *claimed}:
                self.review(fund, day)
            return
        for step in self._take_steps(booking):
            state = self._state(step.fund)
            state.doubted_from = min(state.doubted_from, step.order)
        if claim := fund_steps.claim_in(booking):
            fund, order = claim
            if order > (state := self._state(fund)).claims_after:
                insort(state.claims, (order, booking.entry))
            if fund != booking.heading.table and isinstance(booking.heading, ev.EntryBooked):
                self._new_in_shared_funds.add(booking.entry)

    def review(self, fund: str, day: str) -> None:
        """Settle a fund's claims again from the start of a day, such as after a close."""
        earlier, self._funds[fund] = self._state(fund), _FundInWrite()
        self._funds[fund].doubted_from = min(day, earlier.doubted_from, earlier.put_off_from)
        self._meters.pop(fund, None)
        self._stored.clear()

    def finish(self) -> list[str]:
        """Settle all that is in doubt. Returns a warning for each fund left below nothing."""
        # A table's own jackpot comes first, since it may have a balance to bring to a shared fund.
        for name in [name for name in self._funds if not self._house.is_shared_fund(name)]:
            self._settle_to_the_end(name)
            self._bring_balance(name)
        for name in [name for name in self._funds if self._house.is_shared_fund(name)]:
            self._settle_to_the_end(name)
        return [
            warning
            for name in self._funds
            for warning in funds.overdrawn(self._house, name, self._meter(name).at(AFTER_ALL_PLAY))
        ]

    def _state(self, fund: str) -> _FundInWrite:
        return self._funds.get(fund) or self._funds.setdefault(fund, _FundInWrite())

    def _meter(self, fund: str) -> Meter:
        return self._meters.get(fund) or self._meters.setdefault(fund, Meter(self._journal, fund))

    def _held(self, fund: str, order: str) -> Balance:
        self._settle(fund, order)
        return self._meter(fund).at(order)

    def _take_steps(self, booking: Booking) -> list[fund_steps.FundStep]:
        steps = fund_steps.steps_in_play(booking)
        if booking.is_late:
            legs = (event for event in booking.events if isinstance(event, ev.LegAbsorbed))
            steps += filter(None, map(fund_steps.absorbed_step, legs))
        for step in steps:
            if meter := self._meters.get(step.fund):
                meter.add(step)
        return steps

    def _settle_to_the_end(self, fund: str) -> None:
        state = self._state(fund)
        state.doubted_from = min(state.doubted_from, state.put_off_from)
        state.put_off_from = AFTER_ALL_PLAY
        self._settle(fund, AFTER_ALL_PLAY)

    def _settle(self, fund: str, until: str) -> None:
        """Settle the claims that are in doubt before a place in play order.

        Files that jump back and forth would amend one hand again and again. So a hand that this
        write has amended once is put off until the end.
        """
        state = self._state(fund)
        if state.doubted_from >= until:
            return
        if state.doubted_from < state.claims_after:
            self._journal.flush()
            span = state.doubted_from, state.claims_after
            state.claims[:0] = claims_between(self._journal.db, fund, *span)
            state.claims_after = state.doubted_from
        first = bisect_left(state.claims, (state.doubted_from, AFTER_ALL_PLAY))
        for index in range(first, bisect_left(state.claims, (until, ""))):
            _, entry = state.claims[index]
            if entry in self._amended and until != AFTER_ALL_PLAY:
                state.put_off_from = min(state.put_off_from, state.doubted_from)
                continue
            if entry not in self._stored:
                self._read_claims(state.claims[index : index + _CLAIMS_READ_AT_ONCE])
            self._restate(fund, self._stored[entry])
        state.doubted_from = until

    def _read_claims(self, claims: Sequence[tuple[str, str]]) -> None:
        self._journal.flush()
        if len(self._stored) > 10 * _CLAIMS_READ_AT_ONCE:
            self._stored.clear()
        db, entries = self._journal.db, [entry for _, entry in claims if entry not in self._stored]
        registered = look_up(db, entries)
        for entry, booked in booked_claims(db, self._house, entries).items():
            self._stored[entry] = _StoredClaim(registered[entry].subject, booked, [])
        for finding in payout_findings(db, entries):
            self._stored[finding.entry].findings.append(finding)

    def _restate(self, fund: str, stored: _StoredClaim) -> None:
        subject, booked, findings = stored
        events, settlement = restate(booked, self._meter(fund).at(booked.order))
        due = raise_findings(subject.entry, settlement.findings)
        if events := events + self._journal.finding_changes(findings, due):
            booking = self._journal.append(ev.EntryAmended, subject, events, purpose="restatement")
            self._take_steps(booking)
            del self._stored[subject.entry]
            self._amended.add(subject.entry)
            # Where hands overlap, settling a new award in two goes is no news to anyone.
            if subject.entry not in self._new_in_shared_funds:
                self.restated.add(subject.entry)

    def _bring_balance(self, table: str) -> None:
        held = self._meter(table).at(AFTER_ALL_PLAY)
        if brought := funds.bring_balance(self._house, table, held.meter):
            subject, event = brought
            self.booked(self._journal.append(ev.EntryAmended, subject, [event], purpose="joining"))

    def _refuse_if_seed_is_overdrawn(self, booking: Booking) -> None:
        for name in filter(self._house.is_shared_fund, fund_steps.fund_changes(booking)):
            self._journal.bring_totals_up()
            fund = self._house.fund(name)
            funds.check_seed(fund, booking, seed_in(self._journal.db, fund, booking.heading.day))


def _order_of(subject: Subject) -> str:
    return play_order(subject.entry, subject.day, subject.at or "")
