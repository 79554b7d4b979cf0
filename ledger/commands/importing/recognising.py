"""Knows an entry that is booked already, though it was then saved or read otherwise."""

import json
from collections import defaultdict
from collections.abc import Mapping, Sequence
from datetime import datetime, timedelta
from functools import cached_property
from typing import NamedTuple

from msgspec import structs

from domain import events as ev
from domain.booking import Booking
from domain.calendar import shift_day
from domain.entries.entries import Entry, Hand, Row, Slip, rows_in
from domain.entries.identity import REREAD, fingerprint, identify
from domain.entries.rows import rows_of, tender_of
from domain.ids import hand_entry_id, id_key, label_key
from domain.problems import refusal
from ledger.commands.writing.writer import Writer
from ledger.reading.cells import name_key
from ledger.reading.values.ids import plain_id, plain_ref
from projections.models.house import CASINO
from projections.models.register import EntryRow, Registered, slips_among

_PRECISIONS = (timedelta(minutes=1), timedelta(seconds=1), timedelta(milliseconds=1))
_OTHERWISE = "were booked with an id or a UTC offset written otherwise, and stay as booked"
_LOST_SECONDS = "are booked rows with their seconds lost, as a spreadsheet saves them"
_READ_OTHERWISE = (
    "were booked when their file was read otherwise, and stay as booked; to take them as they"
    " are now read, reverse them and import with --rebook"
)


class Recognised(NamedTuple):
    stands: bool  # or else it was reversed
    how: str


class Recogniser:
    def __init__(self, writer: Writer) -> None:
        self._db, self._journal = writer.db, writer.journal
        self._calendar = writer.house.casino.calendar
        hour = self._calendar.day_starts.hour
        self._hours_at_the_cut = {f"{(hour + by) % 24:02}" for by in (-1, 0, 1)}
        self._slips: dict[object, list[EntryRow]] = {}
        self._known: Mapping[str, Registered] = {}  # which of the chunk's ids have been booked
        self._known_before: Mapping[str, Registered] = {}  # and of the chunk before

    def look_around(self, slips: Sequence[Slip], known: Mapping[str, Registered]) -> None:
        """Fetch whatever was booked before this import and could be one of these slips."""
        self._slips, self._known_before, self._known = defaultdict(list), self._known, known
        if not slips:
            return
        days = {slip.day for slip in slips}
        # Other time-zone data may have put an instant on the day before or after.
        instants = {slip.day for slip in slips if slip.has_offset}
        days |= {shift_day(day, shift) for day in instants for shift in (-1, 1)}
        amounts = {slip.row.amount for slip in slips if slip.row.amount is not None}
        actions = {slip.row.action for slip in slips}
        for row in slips_among(self._db, days, actions, amounts, self._journal.log.head.position):
            self._slips[_likeness(row.kind, row.table_name, row.cents, row.player)].append(row)

    def under_its_id(self, entry: Hand | Slip, entry_id: str) -> Recognised | None:
        for booking, stands in self._versions(entry_id):
            if self._is_alike(booking, entry):
                is_exact = _content(booking)[2:] == fingerprint(entry)[2:]
                return Recognised(stands, "" if is_exact else _OTHERWISE)
            if stands and self._is_alike(booking, entry, roughly=True):
                return Recognised(stands, _LOST_SECONDS)
        return None

    def ids_across_the_cut(self, entry: Entry) -> list[str]:
        """Where other time-zone data would have put a hand that began as the day changed."""
        if not isinstance(entry, Hand) or entry.rows[0].at[11:13] not in self._hours_at_the_cut:
            return []
        return [hand_entry_id(entry.table, shift_day(entry.day, by), entry.label) for by in (-1, 1)]

    def on_another_day(self, hand: Hand) -> Recognised | None:
        began = hand.rows[0].at
        for other in self.ids_across_the_cut(hand):
            known = self._known.get(other)
            if known and self._is_same_time(known.subject.at or "", began, is_instant=True):
                return self.under_its_id(hand, other)
        return None

    def under_another_id(self, slip: Slip, *, is_new: bool) -> Recognised | None:
        """Refuses a slip that may, or may not, be a booked one saved otherwise."""
        if not self._slips:
            return None
        twins, content = self._twins(slip), fingerprint(slip)
        # Exact twins with no ref are other repeats of this slip, and each has its own id.
        is_other = slip.row.ref or any(_content(b)[2:] != content[2:] for b, _ in twins)
        if is_other and len(twins) >= slip.repeat:
            return Recognised(any(stands for _, stands in twins), _OTHERWISE)
        if is_new and slip.repeat == 1 and slip.source.sha256:  # no spreadsheet saves a feed
            self._refuse_if_nearly_booked(slip)
        return None

    def as_released(self, released: Entry, how: str = _READ_OTHERWISE) -> Recognised | None:
        """An entry that was itself read anew says nothing of how any file was read before."""
        entry_id, content = identify(released)
        versions = self._versions(entry_id) if entry_id in self._known else []
        if isinstance(released, Slip) and not released.row.ref:
            versions = versions or self._twins(released)[released.repeat - 1 :]
        latest = self._journal.log.head.position
        if isinstance(released, Slip) and released.had_tender:
            latest = min(latest, self._tenders_read_from)
        for booking, stands in versions:
            if booking.position > latest:
                continue
            booked = _content(booking)
            if booked == content or (
                not booked.startswith(REREAD) and self._is_alike(booking, released)
            ):
                return Recognised(stands, how)
        return None

    @cached_property
    def _tenders_read_from(self) -> int:
        """Where the log first shows a program that reads tenders: its settings have [credit]."""
        settings = CASINO.select(self._db, "1 = 1 ORDER BY position")
        since = (row.position for row in settings if "credit" in json.loads(row.settings))
        return next(since, self._journal.log.head.position)

    def _candidates(self, slip: Slip) -> list[EntryRow]:
        row = slip.row
        return self._slips.get(_likeness(row.action, slip.table, row.amount, row.player), [])

    def _twins(self, slip: Slip) -> list[tuple[Booking, bool]]:
        near = (
            row
            for row in self._candidates(slip)
            if self._is_same_time(row.played_at or "", slip.row.at, slip.has_offset)
        )
        latest = (self._versions(row.entry)[0] for row in near)
        return [(booking, stands) for booking, stands in latest if self._is_alike(booking, slip)]

    def _refuse_if_nearly_booked(self, slip: Slip) -> None:
        at, ref = slip.row.at, slip.row.ref
        for row in self._candidates(slip):
            was, had = row.played_at or "", plain_ref(row.label or "")
            is_in_file = row.entry in self._known or row.entry in self._known_before
            if is_in_file or row.status == "reversed":
                continue
            if was == at and not (ref and had and name_key(ref) != name_key(had)):
                how = "its ref, player, dealer or tender written otherwise"
            elif not ref and (_is_rough_for(at, was) or _is_rough_for(was, at)):
                where = "here" if _is_rough_for(at, was) else "there"
                how = f"the seconds lost {where}, as when a spreadsheet saves a file"
            else:
                continue
            raise refusal(
                f"this seems to be {row.entry}, booked at {was[11:-6]}, with {how}",
                "Leave the row out. If it is another slip, give it a ref and a time of its own.",
            )

    def _versions(self, entry_id: str) -> list[tuple[Booking, bool]]:
        """Each time that the entry was booked, the latest first, and whether that stands."""
        versions, stands = [], True
        for booking in reversed(self._journal.log.history(entry_id)):
            stands &= not isinstance(booking.heading, ev.EntryReversed)
            if isinstance(booking.heading, ev.EntryBooked):
                versions.append((booking, stands))
        return versions

    def _is_alike(self, booking: Booking, entry: Entry, *, roughly: bool = False) -> bool:
        if not isinstance(entry, Hand | Slip):
            return False
        heading, given = _heading(booking), rows_in(entry)
        booked = rows_of(booking.events, heading.dealer)
        if len(booked) != len(given) or id_key(heading.table or "") != id_key(entry.table):
            return False
        if isinstance(entry, Slip) and entry.tender != tender_of(booking.events[0]):
            return False
        is_instant = entry.has_offset if isinstance(entry, Slip) and not entry.row.ref else None
        for old, new in zip(booked, given, strict=True):
            is_rough = roughly and _is_rough_for(new.at, old.at)
            if not is_rough and not self._is_same_time(old.at, new.at, is_instant):
                return False
        retimed = [structs.replace(old, at=new.at) for old, new in zip(booked, given, strict=True)]
        return _plain_content(entry, retimed) == _plain_content(entry, given)

    def _is_same_time(self, booked: str, given: str, is_instant: bool | None) -> bool:
        """A stored time that this machine would not write came from other time-zone data.

        Then a file's clock time had another offset, and its instant had another clock time.
        """
        if booked == given or booked[17:-6] != given[17:-6]:
            return booked == given
        moment = datetime.fromisoformat(booked)
        if self._calendar.local_text(moment) == booked:
            return False
        is_same_clock = booked[:-6] == given[:-6] and is_instant is not True
        return is_same_clock or (
            moment == datetime.fromisoformat(given) and is_instant is not False
        )


def _heading(booking: Booking) -> ev.EntryBooked:
    assert isinstance(booking.heading, ev.EntryBooked)
    return booking.heading


def _content(booking: Booking) -> str:
    return _heading(booking).fingerprint or ""


def _likeness(action: str, table: str | None, cents: int | None, player: str | None) -> object:
    return action, table or "", cents, label_key(plain_id(player or ""))


def _plain_content(entry: Hand | Slip, rows: Sequence[Row]) -> str:
    plain = [
        structs.replace(
            row, player=plain_id(row.player), dealer=plain_id(row.dealer), ref=plain_ref(row.ref)
        )
        for row in rows
    ]
    if isinstance(entry, Hand):
        return fingerprint(structs.replace(entry, rows=plain))
    return fingerprint(structs.replace(entry, row=plain[0]))


def _is_rough_for(rough: str, exact: str) -> bool:
    """Whether one time is the other with its seconds dropped, or their fraction rounded."""
    moment = datetime.fromisoformat(rough)
    lost = datetime.fromisoformat(exact) - moment
    within_minute = moment - moment.replace(second=0, microsecond=0)
    unit = next((unit for unit in _PRECISIONS if not within_minute % unit), timedelta())
    return bool(lost) and -min(unit, _PRECISIONS[1]) / 2 <= lost < unit
