"""Booking hands, slips and counts: each once, whatever file brings it and however often."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial

from domain import events as ev
from domain.booking import Booking, as_posted
from domain.counts import cells_of, count_versions, counted_event, without_further_figures
from domain.entries.entries import SIGNERS, Count, Entry, Hand, Slip, first_line, rows_in
from domain.entries.identity import changed, identify, scope_of
from domain.entries.rows import dealer_of, events_of, slip_event
from domain.ids import DEALER, id_key
from domain.jackpot import play_order
from domain.problems import Problem, Refused, refusal
from domain.rules.hands import RuledHand, rule_at_table, settle_hand
from ledger.commands.house.staffing import staff_now
from ledger.commands.importing.objections import Objections
from ledger.commands.importing.preparing import Prepared, prepare
from ledger.commands.importing.recognising import Recognised, Recogniser
from ledger.commands.importing.roster import Roster
from ledger.commands.importing.stray_days import StrayDays
from ledger.commands.writing.writer import Writer
from ledger.reading import Read, Rejected
from ledger.results import ImportResult
from ledger.signoff import UNSIGNED, Signoff
from projections.facts.late_counts import described, late_variances
from projections.models.register import Registered, Subject, was_ever_booked


class Intake:
    def __init__(
        self, writer: Writer, *, rebook: bool = False, signoff: Signoff = UNSIGNED
    ) -> None:
        self._writer = writer
        self._journal = writer.journal
        self._rebook = rebook
        if signoff.approved_by and not rebook and staff_now(writer.journal.log):
            writer.warnings.append("--approved-by was not recorded, since nobody signed")
            signoff = signoff._replace(approved_by=None)
        self._signoff = signoff
        self.roster = Roster(writer.db)
        self._objections = Objections(writer)
        self._recogniser = Recogniser(writer)
        self._recognised: Counter[str] = Counter()  # duplicates that are not exact, by how
        self._doubt = ""
        self._stray_days = StrayDays(writer)
        self._known: dict[str, Registered] = {}
        self._result = ImportResult()
        self._stayed_reversed = 0
        self.brought_back: dict[str, Entry] = {}  # by id, those that had been reversed
        self._is_reversed_elsewhere = False  # the entry in hand, under another id or reading
        self._late_counts = 0
        self._latest_day = ""

    def take(
        self, items: Sequence[Read | Prepared]
    ) -> Iterator[tuple[Entry | Rejected, list[Problem]]]:
        """Book a few hundred entries, and yield each one that cannot be booked, with why."""
        rejected = [item for item in items if isinstance(item, Rejected)]
        chunk = self.roster.respell(
            [
                item if isinstance(item, Prepared) else prepare(item)
                for item in items
                if not isinstance(item, Rejected)
            ]
        )
        self._look_up(chunk, rejected)
        for item in rejected:
            how = (
                self._doubt
                or f"stay as booked, though now in doubt; the first is {item.problems[0]}"
            )
            if item.released and self._skips(self._recogniser.as_released(item.released, how)):
                self._doubt = how
            else:
                yield item, item.problems
        for prepared in chunk:
            entry, self._is_reversed_elsewhere = prepared.entry, False
            try:
                if self._is_recognised(prepared := self._under_known_id(prepared)):
                    continue
                if isinstance(entry, Count):
                    self._take_count(entry, prepared.id, prepared.fingerprint)
                else:
                    self._take_play(entry, prepared.id, prepared.fingerprint, prepared.ruled)
            except Refused as error:
                file, line = entry.source.name, first_line(entry)
                yield (
                    entry,
                    [
                        replace(problem, file=file, line=problem.line or line)
                        for problem in error.problems
                    ],
                )

    def _look_up(self, chunk: Sequence[Prepared], rejected: Sequence[Rejected]) -> None:
        released = [each.released for each in chunk if each.released]
        released += [each.released for each in rejected if each.released]
        ids = {prepared.id for prepared in chunk}
        others = {other for prepared in chunk for other in prepared.earlier_ids}
        others.update(*(self._recogniser.ids_across_the_cut(each.entry) for each in chunk))
        others.update(identify(entry)[0] for entry in released)
        self._known = self._journal.look_up([*ids]) if ids else {}
        self._known |= self._journal.look_up([*others]) if others else {}
        unknown = [prepared.entry for prepared in chunk if not self._is_known_exactly(prepared)]
        slips = [entry for entry in (*unknown, *released) if isinstance(entry, Slip)]
        self._recogniser.look_around(slips, self._known)

    def _under_known_id(self, prepared: Prepared) -> Prepared:
        """An entry keeps the id that it was first booked under."""
        entry = prepared.entry
        for other in () if prepared.id in self._known else prepared.earlier_ids:
            if (known := self._known.get(other)) and not _is_out_of_scope(entry, known.subject):
                return prepared._replace(id=other)
        return prepared

    def _is_known_exactly(self, prepared: Prepared) -> bool:
        known = self._known.get(prepared.id)
        return known is not None and known.fingerprint == prepared.fingerprint

    def _is_recognised(self, prepared: Prepared) -> bool:
        """Whether it is a duplicate that its id and fingerprint do not show."""
        entry, known, found = prepared.entry, self._known.get(prepared.id), None
        if self._is_known_exactly(prepared):
            return False
        if known and isinstance(entry, Hand | Slip):
            found = self._recogniser.under_its_id(entry, prepared.id)
        if not found and prepared.released:
            found = self._recogniser.as_released(prepared.released)
        if not found and isinstance(entry, Slip) and (entry.row.ref or not known):
            found = self._recogniser.under_another_id(entry, is_new=not known)
        if not found and not known and isinstance(entry, Hand):
            found = self._recogniser.on_another_day(entry)
        return self._skips(found)

    def _skips(self, found: Recognised | None) -> bool:
        if not found or (self._rebook and not found.stands):
            self._is_reversed_elsewhere = bool(found)
            return False
        self._result.duplicates += 1
        self._stayed_reversed += not found.stands
        self._recognised[found.how] += found.stands
        return True

    def result(self) -> ImportResult:
        """Complete once the writer has closed."""
        notices = [
            f"{count} of the duplicates {how}"
            for how, count in self._recognised.items()
            if how and count
        ]
        notices += self.roster.notices + self._stray_days.notices()
        if self._stayed_reversed:
            notices.append(
                f"{self._stayed_reversed} of the duplicates had been reversed;"
                " only import --rebook brings a reversed entry back"
            )
        if self._latest_day > self._writer.today:
            notices.append(f"{self._latest_day} has entries and has not begun; check their dates")
        if self._late_counts:
            notices.append(
                f"{self._late_counts} of the counts came after their day had closed;"
                " they are on record, and change no figure in the books"
            )
        if self.brought_back and not self._signoff.approved_by:
            notices.append("--rebook undid a reversal, and no --approved-by is on record for it")
        notices += self._writer.warnings
        return replace(
            self._result,
            events=self._journal.events_added,
            findings=len(self._journal.new_findings),
            restated=len(self._writer.jackpots.restated),
            notices=notices,
        )

    def _take_play(
        self, entry: Hand | Slip, entry_id: str, content: str, ruled: RuledHand | None
    ) -> None:
        rows = rows_in(entry)
        known, was_reversed = self._known.get(entry_id), False
        if known:
            stands = known.status != "reversed"
            if stands and known.fingerprint == content:
                self._result.duplicates += 1
                return
            self._journal.flush()
            was_reversed = was_ever_booked(self._writer.db, entry_id, content)
            if was_reversed and not self._rebook:
                self._skip_reversed()
                return
            if stands:
                raise self._objections.conflict(entry, rows, known.subject)
        self._objections.refuse_if_retired(entry)
        kind, label = ("hand", entry.label) if isinstance(entry, Hand) else _slip_names(entry)
        subject = Subject(entry_id, kind, entry.day, entry.table or None, label, rows[0].at)
        self._objections.refuse_if_log_is_otherwise(entry)
        events = events_of(rows) if isinstance(entry, Hand) else [slip_event(entry)]
        if isinstance(entry, Hand):
            events = self._settle(entry, subject, events, ruled)
            booking = self._book(entry, subject, events, content, was_reversed)
            self._writer.jackpots.booked(booking)
            self._writer.gaps.touch(subject)
            self._result.hands += 1
        else:
            self._writer.jackpots.seek_for(subject, events)
            booking = self._book(entry, subject, events + _signers(entry), content, was_reversed)
            self._writer.jackpots.booked(booking)
            self._result.slips += 1

    def _settle(
        self, hand: Hand, subject: Subject, played: list[ev.Event], ruled: RuledHand | None
    ) -> list[ev.Event]:
        table = self._writer.house.table(hand.table)
        ruled = ruled or rule_at_table(hand.rows, table)
        jackpot = 0
        if table.has_jackpot:
            order = play_order(subject.entry, hand.day, hand.rows[0].at)
            jackpot = self._writer.jackpots.seek(table.name, order)
        events = settle_hand(subject.entry, table.name, played, ruled, jackpot)
        if type(events[-1]) is ev.FindingRaised:  # findings come last
            raised = (event.id for event in events if type(event) is ev.FindingRaised)
            self._journal.new_findings.update(raised)
        return events

    def _take_count(self, count: Count, entry_id: str, content: str) -> None:
        history = as_posted(self._journal.log.history(entry_id) if entry_id in self._known else [])
        *reversed_versions, standing = count_versions(history)
        new_cells = {cell: cents for cell, cents in count.cells.items() if cell not in standing}
        stands = bool(history) and self._known[entry_id].status != "reversed"
        counted = without_further_figures(count.cells)
        is_signed_off = count.day < self._journal.first_open_day
        cells = (
            counted
            if is_signed_off and counted and standing == without_further_figures(standing)
            else count.cells
        )
        if stands and cells.items() <= standing.items():
            self._result.duplicates += 1
            return
        sheets = (getattr(booking.heading, "fingerprint", None) for booking in history)
        was_reversed = (
            count.cells in reversed_versions
            or (bool(counted) and counted in reversed_versions)
            or content in sheets
        )
        if was_reversed and not self._rebook:
            self._skip_reversed()
            return
        for cell, cents in count.cells.items():
            if standing.get(cell, cents) != cents:
                *_, source = (past for past in history if cell in cells_of(past))
                raise self._objections.clash(source, changed(cell, standing[cell], cents))
        if self._objections.is_counted_otherwise(count):
            self._result.duplicates += 1
            return
        self._objections.refuse_if_retired(count)
        subject = Subject(entry_id, "count", count.day, count.table, count.shift)
        events = [counted_event(new_cells), *_signers(count)]
        booking = self._book(count, subject, events, content, was_reversed)
        self._result.counts += 1
        if booking.is_late:
            table = self._writer.house.tables.get(id_key(count.table))
            self._late_counts += table is None or table.is_logged_on(count.day)
            self._writer.when_settled.append(partial(self._check_late_count, [*history, booking]))

    def _check_late_count(self, count: Sequence[Booking]) -> None:
        self._journal.flush()
        threshold = self._writer.house.casino.controls.variance_threshold
        for check in late_variances(self._writer.books, count):
            if check.needs_review(threshold):
                self._result.late_variances += 1
                self._writer.warnings.append(described(check, count[-1].heading.day))

    def _book(
        self, entry: Entry, subject: Subject, events: list[ev.Event], content: str, rebooked: bool
    ) -> Booking:
        rebooked |= self._is_reversed_elsewhere
        booking = self._journal.append(
            ev.EntryBooked,
            subject,
            events,
            self._signoff,
            is_new=subject.entry not in self._known,
            dealer=dealer_of(rows_in(entry)) or None,
            fingerprint=content,
            file=entry.source.name,
            file_sha256=entry.source.sha256,
            line=first_line(entry),
            rebooked=rebooked or None,
        )
        self._known[subject.entry] = Registered(subject, "live", content)
        if rebooked:
            self.brought_back[subject.entry] = entry
        self._stray_days.see(entry, subject)
        self._result.late += booking.is_late
        self._latest_day = max(self._latest_day, subject.day)
        return booking

    def _skip_reversed(self) -> None:
        self._result.duplicates += 1
        self._stayed_reversed += 1


def _is_out_of_scope(entry: Entry, booked: Subject) -> bool:
    """Whether a slip with the same ref is another slip, since refs start again."""
    return isinstance(entry, Slip) and (
        scope_of(entry, entry.table, entry.day) != scope_of(entry, booked.table or "", booked.day)
    )


def _signers(entry: Slip | Count) -> list[ev.Event]:
    names = {column: entry.details[column] for column in SIGNERS if column in entry.details}
    return [ev.SheetSigned(**names)] if names else []


def _slip_names(slip: Slip) -> tuple[str, str | None]:
    if slip.row.player == DEALER:
        raise refusal(f"the dealer cannot make a {slip.row.action}", "Name the player.")
    return slip.row.action, slip.row.ref or None
