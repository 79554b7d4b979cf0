"""Appending bookings: each gets its heading, joins the log and reaches the read models."""

from collections.abc import Callable, Iterator, Sequence
from datetime import datetime
from functools import cached_property
from typing import Any

from domain import events as ev
from domain.accounting.accounts import Transfers, net_by_account, split_account
from domain.accounting.holdings import BOXES, CHIPS, HOLDINGS, OPENED_BY_COUNT, holding_changes
from domain.booking import Booking, Draft
from domain.calendar import utc_text
from domain.house.cages import Cage
from domain.house.house import House
from domain.rules.review.authorship import login_note
from domain.signoff import UNSIGNED, Signoff
from ledger.commands.writing.clock import Clock
from ledger.log.databases.connection import Connection, Head
from ledger.log.encoded import Encoded
from ledger.log.recorder import LogRecorder
from ledger.login import machine_login
from projections.models import READ_MODELS
from projections.models.authors import login_at
from projections.models.days import COUNTED_PLACES, absorbing_count, first_open_day
from projections.models.findings import StoredFinding
from projections.models.house import load_house
from projections.models.register import ENTRIES, Registered, Subject, look_up
from projections.store.projector import Projector


class Journal:
    def __init__(self, db: Connection, head: Head, by: str) -> None:
        self.db = db
        self.by = by
        self.clock = Clock(head.recorded_at)
        self.now = self.clock.now
        self.first_open_day = first_open_day(db)
        self.log = LogRecorder(db, head)
        self.log.require_whole_tail()
        self.new_findings: set[str] = set()
        self.watchers: list[Callable[[Booking], None]] = []  # each is shown every new booking
        self._projector = Projector(db, READ_MODELS)
        self._names: set[str] = set()  # that this write has booked under
        self._latest_day = self.first_open_day  # the posting day of its latest booking

    @cached_property
    def house(self) -> House:
        house = load_house(self.db)
        if house is None:
            raise self.db.no_ledger()
        return house

    @property
    def recorded_at(self) -> str:
        return self.clock.recorded_at

    @property
    def events_added(self) -> int:
        return self.log.position - self.log.head.position

    def append(
        self,
        heading_type: type[ev.Heading],
        subject: Subject,
        events: Sequence[ev.Event],
        signoff: Signoff = UNSIGNED,
        *,
        is_new: bool = False,
        posted_on: str | None = None,
        **details: Any,
    ) -> Booking:
        """`is_new` promises that the entry's stream is empty, which saves looking.

        With `posted_on`, the events are posted on that day just as they are.
        """
        self.clock.check(self.db.notify)
        posting_day = posted_on or max(subject.day, self.first_open_day)
        if posting_day != subject.day and not posted_on:
            events = [*events, *self._absorb(subject, events)]
        heading = heading_type(
            kind=subject.kind,
            size=len(events) + 1,
            table=subject.table,
            label=subject.label,
            at=subject.at,
            day=subject.day,
            posting_day=posting_day,
            recorded_at=self.recorded_at,
            by=self.by,
            approved_by=signoff.approved_by,
            reason=signoff.reason,
            **details,
        )
        version = 1 if is_new else self.log.version(subject.entry) + 1
        start = self.log.position + 1, subject.entry, version, heading
        if type(events) is Encoded:
            booking, encoded = Booking.of(*start, events, events.transfers, events.classes), events
        else:
            booking = Booking.of(*start, events)
            encoded = Encoded.of(events, booking.transfers)
        self.log.append(subject.entry, version, heading, encoded)
        self._projector.apply(booking)
        self._names.add(self.by)
        self._latest_day = posting_day
        for watch in self.watchers:
            watch(booking)
        return booking

    def book(self, draft: Draft, signoff: Signoff = UNSIGNED, **details: Any) -> Booking:
        """Append what a rule has decided on."""
        details |= draft.details
        return self.append(draft.heading, draft.subject, draft.events, signoff, **details)

    def finding_changes(
        self, stored: Sequence[StoredFinding], due: Sequence[ev.FindingRaised]
    ) -> list[ev.Event]:
        """The events that turn some stored findings into those that are now due."""
        standing = {
            finding.id: (finding.expected, finding.actual)
            for finding in stored
            if finding.status != "withdrawn"
        }
        raised = [
            finding
            for finding in due
            if standing.get(finding.id) != (finding.expected, finding.actual)
        ]
        gone = sorted(standing.keys() - {finding.id for finding in due})
        self.new_findings.update(finding.id for finding in raised if finding.id not in standing)
        self.new_findings.difference_update(gone)
        return [*raised, *(ev.FindingWithdrawn(id=finding) for finding in gone)]

    def flush(self) -> None:
        """Let queries see what has been appended. Totals alone wait for the end."""
        self._projector.flush()

    def bring_totals_up(self) -> None:
        """Let queries see all that has been appended, at more cost than `flush`."""
        self._projector.finish()

    def look_up(self, entries: Sequence[str]) -> dict[str, Registered]:
        """Find which of these entries are already booked, counting this transaction's own."""
        self._projector.flush_table(ENTRIES)
        return look_up(self.db, entries)

    def finish(self) -> None:
        if self._names:
            self._note_login()
        self.log.finish(self.recorded_at)
        self._projector.finish()

    @property
    def head(self) -> Head:
        """Where the log ends once this write has finished, for another in the same transaction."""
        if not self.events_added:
            return self.log.head
        ends = self.log.position, self.log.frontier.packed, self.recorded_at
        return Head(self.log.head.format_version, *ends)

    def _note_login(self) -> None:
        first, day = self.log.head.position + 1, max(self._latest_day, self.first_open_day)
        if note := login_note(machine_login(), self._names, login_at(self.db, first), first, day):
            self.book(note)

    def _absorb(self, subject: Subject, events: Sequence[ev.Event]) -> list[ev.Event]:
        """Keep a late entry out of places whose closed counts already held it."""
        transfers = ev.transfers_of(events, subject.table)
        if not transfers:
            return []
        day, moment = subject.day, datetime.fromisoformat(subject.at or "")
        absorbed: list[ev.Event] = []
        for account, cents in net_by_account(transfers).items():
            place, _ = split_account(account)
            if not cents or place not in COUNTED_PLACES or place in HOLDINGS:
                continue
            if leg := self._absorbed(account, cents, day, moment):
                absorbed.append(leg)
            elif place in BOXES:  # it went to the cage uncounted, with the rest
                absorbed.append(ev.BoxEmptied(account=account, amount=cents))
        if cage := self.house.main_cage:
            boxes = ev.transfers_of(absorbed, subject.table)
            day_ends = self.house.whole_day(day).last_moment
            absorbed += self._absorbed_by_cage(cage, transfers, day, moment)
            absorbed += self._absorbed_by_cage(cage, boxes, day, day_ends)
        return absorbed

    def _absorbed_by_cage(
        self, cage: Cage, transfers: Transfers, day: str, moment: datetime
    ) -> Iterator[ev.Event]:
        for account, cents in holding_changes(transfers).items():
            if day >= cage.first_day or account not in OPENED_BY_COUNT:
                if leg := self._absorbed(account, cents, day, moment):
                    yield leg
            elif cage.first_day < self.first_open_day:  # until then, the opening replaces it
                event = ev.OpeningChipsAbsorbed if account == CHIPS else ev.OpeningAbsorbed
                yield event(account=account, amount=cents, counted_on=cage.first_day)

    def _absorbed(self, account: str, cents: int, day: str, moment: datetime) -> ev.Event | None:
        counted = absorbing_count(self.db, self.house, account, day, moment)
        if counted and counted.name:
            ends = utc_text(counted.ends)
            return ev.LegAbsorbedInShift(
                account=account, amount=cents, counted_on=counted.day, ends=ends
            )
        return counted and ev.LegAbsorbed(account=account, amount=cents, counted_on=counted.day)
