"""Booking hands, slips and counts: each once, whatever file brings it and however often."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial
from typing import NamedTuple

from domain import events as ev
from domain.booking import Booking
from domain.entries.actions import opening_kinds
from domain.entries.entries import SIGNERS, Count, Entry, Hand, Slip, Source, first_line
from domain.entries.rows import slip_event
from domain.ids import id_key
from domain.problems import Problem, Refused
from domain.rules.intake.answers import Duplicate, ToBook
from domain.rules.intake.counts import count_events, decide_count
from domain.rules.intake.files import decide_line, decide_refused_file, decide_refused_line
from domain.rules.intake.hands import PaidHand, play_at_table
from domain.rules.intake.misread import decide_misread
from domain.rules.intake.play import decide_play
from domain.rules.late_counts import described
from domain.signoff import UNSIGNED, Signoff
from domain.steps import parameter, words
from ledger.commands.house.staffing import staff_now
from ledger.commands.importing.earlier import EarlierEntries
from ledger.commands.importing.preparing import Prepared, prepare
from ledger.commands.importing.roster import Roster
from ledger.commands.importing.stray_days import StrayDays
from ledger.commands.writing.writer import Writer
from ledger.log.encoded import Encoded
from ledger.reading import Read, Rejected
from ledger.results import ImportResult
from projections.facts.counts.late_counts import late_variances
from projections.models.register import Registered, Subject

_FROM_ANOTHER_FILE = (
    "are slips with no ref that match slips from another file. If they are other slips, give each"
    " a ref and a time of its own"
)


class Origin(NamedTuple):
    """How some entries were read."""

    has_own_lines: bool  # whether their file's SHA-256 and a line number name one row
    has_options: bool  # whether the person said how to read the file


BY_CONTENT = Origin(has_own_lines=False, has_options=False)


class Intake:
    """Loads what is booked, asks domain/rules/intake about each entry, and books the new ones."""

    def __init__(
        self,
        writer: Writer,
        *,
        rebook: bool = False,
        signoff: Signoff = UNSIGNED,
        first_edition: bool = False,
        misread_rows: str | None = None,
    ) -> None:
        self._writer = writer
        self._journal = writer.journal
        self._rebook = rebook
        self._first_edition = first_edition
        self._misread_rows = misread_rows
        if signoff.approved_by and not rebook and staff_now(writer.journal.log):
            writer.warnings.append(
                words(parameter("approved_by"), " was not recorded, since nobody signed")
            )
            signoff = signoff._replace(approved_by=None)
        self._signoff = signoff
        self.roster = Roster(writer.db)
        self._earlier = EarlierEntries(writer)
        self._remarks: Counter[str] = Counter()  # on the duplicates that are not exact
        self._first_doubt = ""
        self._stray_days = StrayDays(writer)
        self._result = ImportResult()
        self._stayed_reversed = 0
        self.brought_back: dict[str, Entry] = {}  # by id, those that had been reversed
        self._late_counts = 0
        self._latest_day = ""

    def take(
        self, items: Sequence[Read | Prepared], origin: Origin = BY_CONTENT
    ) -> Iterator[tuple[Entry | Rejected, list[Problem]]]:
        """Book a few hundred entries, and yield each one that cannot be booked, with why."""
        chunk = self.roster.respell(
            [
                item if isinstance(item, Prepared) else prepare(item)
                for item in items
                if not isinstance(item, Rejected)
            ]
        )
        self._earlier.look_up(chunk)
        for item in items:
            if isinstance(item, Rejected) and not (origin.has_own_lines and self._skips(item)):
                yield item, item.problems
        for prepared in chunk:
            try:
                self._take(self._earlier.under_known_id(prepared), origin)
            except Refused as error:
                entry = prepared.entry
                file, line = entry.source.name, first_line(entry)
                yield entry, [replace(p, file=file, line=p.line or line) for p in error.problems]

    def skips_whole_file(self, source: Source, why: Problem, *, is_statement: bool) -> bool:
        """Whether a file that can no longer be read at all has been booked already."""
        lines = self._earlier.lines_booked(source)
        skip = decide_refused_file(why.told, rebook=self._rebook) if lines else None
        if skip:
            # A statement was booked by its own command, so there is nothing to warn of.
            self._skip(Duplicate() if is_statement else skip, lines)
        return skip is not None

    def _skips(self, rejected: Rejected) -> bool:
        booked = self._earlier.at_line(rejected.source, min(rejected.lines, default=0))
        why = self._first_doubt or rejected.problems[0].told
        skip = decide_refused_line(booked, why, rebook=self._rebook) if booked else None
        if skip:
            self._first_doubt = why
            self._skip(skip)
        return skip is not None

    def _take(self, prepared: Prepared, origin: Origin) -> None:
        entry, earlier = prepared.entry, self._earlier
        if earlier.is_plain_duplicate(prepared):
            self._skip(self._plain_duplicate(entry))
            return
        by_line = None
        if origin.has_own_lines and (line := earlier.at_line(entry.source, first_line(entry))):
            by_line = decide_line(line, rebook=self._rebook, has_options=origin.has_options)
        if isinstance(by_line, Duplicate):
            self._skip(Duplicate(by_line.stands) if earlier.is_known_exactly(prepared) else by_line)
        elif isinstance(entry, Count):
            self._take_count(entry, prepared, by_line)
        else:
            self._take_play(entry, prepared, by_line)

    def _may_book(self, prepared: Prepared, *, was_reversed: bool) -> bool:
        """The last checks on an entry that seems new. It may yet be skipped, or be refused."""
        booked = None if was_reversed else self._earlier.misread_as(prepared.entry, prepared.id)
        if booked and isinstance(answer := decide_misread(booked, self._misread_rows), Duplicate):
            self._skip(answer)
            return False
        if prepared.private_number:
            raise Refused(prepared.private_number)
        return True

    def _plain_duplicate(self, entry: Entry) -> Duplicate:
        is_by_content = isinstance(entry, Slip) and not entry.row.ref and entry.source.sha256
        is_elsewhere = is_by_content and not self._earlier.lines_booked(entry.source)
        return Duplicate(remark=_FROM_ANOTHER_FILE if is_elsewhere else "")

    def _skip(self, duplicate: Duplicate, entries: int = 1) -> None:
        self._result.duplicates += entries
        if not duplicate.stands:
            self._stayed_reversed += entries
        elif duplicate.remark:
            self._remarks[duplicate.remark] += entries

    def result(self) -> ImportResult:
        """Complete once the writer has closed."""
        notices: list[str] = [
            words(f"{count} of the duplicates ", remark) for remark, count in self._remarks.items()
        ]
        notices += self.roster.notices + self._stray_days.notices()
        if self._stayed_reversed:
            notices.append(
                words(
                    f"{self._stayed_reversed} of the duplicates had been reversed; only import ",
                    parameter("rebook"),
                    " brings a reversed entry back",
                )
            )
        if self._latest_day > self._writer.today:
            notices.append(f"{self._latest_day} has entries and has not begun; check their dates")
        if self._late_counts:
            notices.append(
                f"{self._late_counts} of the counts came after their day had closed;"
                " status lists any that is out"
            )
        notices += self._writer.warnings
        return replace(
            self._result,
            events=self._journal.events_added,
            findings=len(self._journal.new_findings),
            restated=len(self._writer.jackpots.restated),
            notices=notices,
        )

    def _take_play(self, entry: Hand | Slip, prepared: Prepared, by_line: ToBook | None) -> None:
        entry_id, content = prepared.id, prepared.fingerprint
        facts = self._earlier.of_play(entry, entry_id)
        answer = decide_play(entry, content, facts, self._writer.house, rebook=self._rebook)
        if isinstance(answer, Duplicate):
            self._skip(answer if answer != Duplicate() else self._plain_duplicate(entry))
            return
        was_reversed = (by_line or answer).undoes_reversal
        if not self._may_book(prepared, was_reversed=was_reversed):
            return
        if isinstance(entry, Hand):
            began = entry.rows[0].at
            subject = Subject(entry_id, "hand", entry.day, entry.table, entry.label, began)
            events = self._settle(entry, subject, prepared.paid)
            self._writer.jackpots.booked(self._book(prepared, subject, events, was_reversed))
            self._writer.gaps.touch(subject)
            self._result.hands += 1
        else:
            row = entry.row
            # An opening debt, like a new table's opening, comes before any open day's play.
            day = self._journal.first_open_day if row.action in opening_kinds() else entry.day
            subject = Subject(
                entry_id, row.action, day, entry.table or None, row.ref or None, row.at
            )
            written = slip_event(self.roster.with_known_names(entry))
            events = self._writer.jackpots.settle_slip(subject, [written]) + _signers(entry)
            self._writer.jackpots.booked(self._book(prepared, subject, events, was_reversed))
            self._result.slips += 1

    def _settle(self, hand: Hand, subject: Subject, paid: PaidHand | None) -> Sequence[ev.Event]:
        paid = paid or play_at_table(
            hand.rows, self._writer.house.table(hand.table), first_edition=self._first_edition
        )
        more = self._writer.jackpots.settle_hand(subject, paid)
        raised = [event.id for event in more if type(event) is ev.FindingRaised]
        self._journal.new_findings.update(raised)
        if type(paid.events) is Encoded:
            return paid.events.followed_by(more, hand.table)
        return [*paid.events, *more]

    def _take_count(self, count: Count, prepared: Prepared, by_line: ToBook | None) -> None:
        entry_id, content = prepared.id, prepared.fingerprint
        facts = self._earlier.of_count(count, entry_id)
        answer = decide_count(count, content, facts, self._writer.house, rebook=self._rebook)
        if isinstance(answer, Duplicate):
            self._skip(answer)
            return
        was_reversed, history = (by_line or answer).undoes_reversal, facts.history
        if not self._may_book(prepared, was_reversed=was_reversed):
            return
        subject = Subject(entry_id, "count", count.day, count.table, count.shift)
        events = [*count_events(count, history), *_signers(count)]
        booking = self._book(prepared, subject, events, was_reversed)
        self._result.counts += 1
        if booking.is_late:
            table = self._writer.house.tables.get(id_key(count.table))
            self._late_counts += table is not None and table.is_logged_on(count.day)
            self._writer.when_settled.append(partial(self._check_late_count, [*history, booking]))

    def _check_late_count(self, count: Sequence[Booking]) -> None:
        self._journal.flush()
        threshold = self._writer.house.casino_on(count[-1].heading.day).controls.variance_threshold
        for check in late_variances(self._writer.books, count):
            if check.needs_review(threshold):
                self._result.late_variances += 1
                self._writer.warnings.append(described(check, count[-1].heading.day))

    def _book(
        self, prepared: Prepared, subject: Subject, events: Sequence[ev.Event], rebooked: bool
    ) -> Booking:
        entry, content = prepared.entry, prepared.fingerprint
        booking = self._journal.append(
            ev.EntryBooked,
            subject,
            events,
            self._signoff,
            is_new=subject.entry not in self._earlier.known,
            dealer=prepared.dealer or None,
            fingerprint=content,
            file=entry.source.name,
            file_sha256=entry.source.sha256,
            line=first_line(entry),
            rebooked=rebooked or None,
        )
        self._earlier.known[subject.entry] = Registered(subject, "live", content)
        if rebooked:
            self.brought_back[subject.entry] = entry
        if subject.kind not in opening_kinds():
            self._stray_days.see(entry, subject)
        self._result.late += booking.is_late
        self._latest_day = max(self._latest_day, subject.day)
        return booking


def _signers(entry: Slip | Count) -> list[ev.Event]:
    names = {column: entry.details[column] for column in SIGNERS if column in entry.details}
    return [ev.SheetSigned(**names)] if names else []
