"""Loads what the ledger already holds that could be the entries in hand."""

from collections import defaultdict
from collections.abc import Sequence
from functools import cache, cached_property, lru_cache, partial

from msgspec import structs

from domain.booking import Booking, as_posted
from domain.calendar import add_days
from domain.entries.entries import Count, Entry, Hand, Slip, Source, rows_in
from domain.entries.identity import identify, scope_of
from domain.ids import label_key
from domain.rules.house_changes.release_2 import is_after_release_1, is_by_release_3
from domain.rules.intake.answers import heading_of
from domain.rules.intake.counts import CountFacts, ids_the_other_way
from domain.rules.intake.files import BookedLine
from domain.rules.intake.likeness import is_near, is_same_content
from domain.rules.intake.misread import (
    days_taken_for,
    may_be_misread_as,
    may_be_same_id,
    minutes_of,
)
from domain.rules.intake.play import Lookalike, PlayFacts, Version, ids_on_days_beside, versions_in
from domain.spelling import plain_id
from ledger.commands.importing.preparing import Prepared
from ledger.commands.writing.writer import Writer
from projections.models.authors import all_logins
from projections.models.days import first_answered_close_at
from projections.models.file_lines import (
    last_booking_from,
    lines_booked_from,
    settings_changed_at,
    shifts_adopted_at,
)
from projections.models.register import (
    EntryRow,
    Registered,
    had_any_entry_on,
    slips_among,
    standing_among,
)

_NOTHING_BOOKED = PlayFacts()
_MOST_TABLE_DAYS_KEPT = 1000


class EarlierEntries:
    """Asks the database once for a few hundred entries, and further only about the unusual."""

    def __init__(self, writer: Writer) -> None:
        self._writer, self._db, self._log = writer, writer.db, writer.journal.log
        self._began_at = self._log.head.position
        self._calendar = writer.house.casino.calendar
        self._lines_booked: dict[str, int] = {}  # by a file's SHA-256
        self._slips: dict[object, list[EntryRow]] = {}
        self._booked_by_earlier_releases = lru_cache(_MOST_TABLE_DAYS_KEPT)(self._by_minute)
        self._taken_as_misread: set[str] = set()
        self._had_entries_on = cache(partial(had_any_entry_on, self._db, self._began_at))
        self.known: dict[str, Registered] = {}  # which of the chunk's ids have been booked
        self._known_in_chunk_before: dict[str, Registered] = {}

    def look_up(self, chunk: Sequence[Prepared]) -> None:
        ids = {prepared.id for prepared in chunk}
        ids.update(*(self._other_ids(prepared.entry) for prepared in chunk))
        self._known_in_chunk_before = self.known
        self.known = self._writer.journal.look_up([*ids]) if ids else {}
        in_doubt = (prepared.entry for prepared in chunk if not self.is_plain_duplicate(prepared))
        self._look_up_slips([entry for entry in in_doubt if isinstance(entry, Slip)])

    def under_known_id(self, prepared: Prepared) -> Prepared:
        """A slip keeps the id that it had before the house said that refs start again."""
        slip = prepared.entry
        if isinstance(slip, Slip) and prepared.id not in self.known:
            for other in filter(None, map(self.known.get, self._other_ids(slip))):
                booked = other.subject
                scope = scope_of(slip, booked.table or "", booked.day)
                if scope == scope_of(slip, slip.table, slip.day):
                    return structs.replace(prepared, id=booked.entry)
        return prepared

    def is_known_exactly(self, prepared: Prepared) -> bool:
        known = self.known.get(prepared.id)
        return known is not None and is_same_content(known.fingerprint, prepared.fingerprint)

    def is_plain_duplicate(self, prepared: Prepared) -> bool:
        """Whether the register alone shows that it is booked, as for most rows that come again."""
        entry = prepared.entry
        if not self.is_known_exactly(prepared) or self.known[prepared.id].status == "reversed":
            return False
        return not (isinstance(entry, Slip) and not entry.row.ref and "signed_by" in entry.details)

    def lines_booked(self, source: Source) -> int:
        """How many lines of this very file were booked before this import."""
        if not source.sha256:
            return 0
        if source.sha256 not in self._lines_booked:
            lines = lines_booked_from(self._db, source.sha256, self._began_at)
            self._lines_booked[source.sha256] = lines
        return self._lines_booked[source.sha256]

    def at_line(self, source: Source, line: int) -> BookedLine | None:
        if not (source.sha256 and self.lines_booked(source)):
            return None
        position = last_booking_from(self._db, source.sha256, line, self._began_at)
        booking = position and self._log.booking_at(position)
        if not booking or heading_of(booking).file_sha256 != source.sha256:
            return None
        versions = self._versions(booking.entry)
        stands = next(each.stands for each in versions if each.booking.position == position)
        return BookedLine(stands, settings_changed_at(self._db) > booking.position)

    def of_play(self, entry: Hand | Slip, entry_id: str) -> PlayFacts:
        if isinstance(entry, Hand):
            beside = filter(None, map(self.known.get, self._other_ids(entry)))
            times = {each.subject.entry: each.subject.at for each in beside}
        else:
            row = entry.row
            like = self._slips.get(_likeness(row.action, entry.table, row.amount, row.player), ())
            times = {each.entry: each.played_at for each in like}
        others = [other for other, at in times.items() if is_near(at or "", entry, self._calendar)]
        if not others and entry_id not in self.known:
            return _NOTHING_BOOKED
        in_file = self.known.keys() | self._known_in_chunk_before.keys() if others else set()
        lookalikes = [Lookalike(self._versions(other)[0], other in in_file) for other in others]
        versions = self._versions(entry_id) if entry_id in self.known else []
        return PlayFacts(versions, lookalikes, self._began_at)

    def of_count(self, count: Count, entry_id: str) -> CountFacts:
        journal, ids = self._writer.journal, ids_the_other_way(count, self._writer.house)
        others = journal.look_up(ids) if ids else {}
        standing = [entry for entry, known in others.items() if known.status != "reversed"]
        return CountFacts(
            history=as_posted(self._log.history(entry_id) if entry_id in self.known else []),
            other_way=[self._log.history(entry) for entry in standing],
            is_day_closed=count.day < journal.first_open_day,
            shifts_adopted_at=shifts_adopted_at(self._db) if standing else 0,
            began_at=self._began_at,
        )

    def misread_as(self, entry: Entry, entry_id: str) -> Booking | None:
        """What an earlier release may have made of this entry. Each booking is given only once."""
        if not self._earlier_releases_until:
            return None
        kind = entry_id.partition("/")[0]
        by_minute = self._booked_by_earlier_releases(entry.table, kind, entry.day)
        at = None if isinstance(entry, Count) else rows_in(entry)[0].at
        for row in by_minute.get(at and minutes_of(at), ()):
            met = self.known, self._known_in_chunk_before, self._taken_as_misread
            if any(row.entry in ids for ids in met):
                continue  # another row of the file is that entry
            if isinstance(entry, Hand) and not may_be_same_id(row.label or "", entry.label):
                continue
            booking = self._log.booking_at(row.position)
            by_release_1 = row.position <= self._release_1_until
            if booking and may_be_misread_as(entry, booking, by_release_1=by_release_1):
                self._taken_as_misread.add(row.entry)
                return booking
        return None

    @cached_property
    def _earlier_releases_until(self) -> int:
        """No booking after this position is by release 1 or 2.

        The log does not say where it was upgraded, so this is the first sign of a later release.
        """
        settings = self._log.history("casino")
        if is_by_release_3(settings[0]):
            return 0
        signs = [booking.position for booking in filter(is_by_release_3, settings)]
        signs += (login.first_position - 1 for login in all_logins(self._db))
        return min([*signs, first_answered_close_at(self._db) or self._began_at])

    @cached_property
    def _release_1_until(self) -> int:
        later = filter(is_after_release_1, self._log.history("casino"))
        return next((booking.position for booking in later), self._earlier_releases_until)

    def _by_minute(self, table: str, kind: str, day: str) -> dict[object, list[EntryRow]]:
        by_minute: dict[object, list[EntryRow]] = defaultdict(list)
        until = self._earlier_releases_until
        for row in standing_among(self._db, table, kind, days_taken_for(day), until):
            by_minute[row.played_at and minutes_of(row.played_at)].append(row)
        return by_minute

    def _other_ids(self, entry: Entry) -> list[str]:
        if isinstance(entry, Hand):
            return ids_on_days_beside(entry, self._calendar)
        if isinstance(entry, Slip) and entry.ref_scope:
            return [identify(structs.replace(entry, ref_scope=""))[0]]
        return []

    def _look_up_slips(self, slips: Sequence[Slip]) -> None:
        self._slips = defaultdict(list)
        days = {slip.day for slip in slips}
        # Other time-zone data may have put an instant on the day before or after.
        instants = {slip.day for slip in slips if slip.has_offset}
        days |= {add_days(day, by) for day in instants for by in (-1, 1)}
        if not (days := set(filter(self._had_entries_on, days))):
            return
        amounts = {slip.row.amount for slip in slips if slip.row.amount is not None}
        actions = {slip.row.action for slip in slips}
        for row in slips_among(self._db, days, actions, amounts, self._began_at):
            self._slips[_likeness(row.kind, row.table_name, row.cents, row.player)].append(row)

    def _versions(self, entry_id: str) -> list[Version]:
        return versions_in(self._log.history(entry_id))


def _likeness(action: str, table: str | None, cents: int | None, player: str | None) -> object:
    return action, table or "", cents, label_key(plain_id(player or ""))
