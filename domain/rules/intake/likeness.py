"""When a booked hand or slip and a row say the same thing, though they are written differently."""

from collections.abc import Sequence
from datetime import datetime, timedelta

from msgspec import structs

from domain.booking import Booking
from domain.calendar import Calendar
from domain.entries.entries import Hand, Row, Slip, rows_in
from domain.entries.identity import fingerprint
from domain.entries.rows import rows_of
from domain.ids import id_key
from domain.rules.intake.answers import heading_of
from domain.spelling import plain_id, plain_ref

_PRECISIONS = (timedelta(minutes=1), timedelta(seconds=1), timedelta(milliseconds=1))


def is_same_content(booked: str | None, given: str) -> bool:
    """Of two fingerprints. Release 2 began some with "2:" in place of "1:"."""
    return booked is not None and booked[2:] == given[2:]


def booked_rows(booking: Booking) -> list[Row]:
    return rows_of(booking.events, heading_of(booking).dealer)


def has_same_details(booking: Booking, slip: Slip) -> bool:
    """Whether the tender, the cage and the other cells that only slips have are as booked."""
    with_booked_row = _with_rows(slip, booked_rows(booking))
    return is_same_content(heading_of(booking).fingerprint, fingerprint(with_booked_row))


def is_alike(
    booking: Booking, entry: Hand | Slip, calendar: Calendar, *, roughly: bool = False
) -> bool:
    """Ids may be spelt differently. With `roughly`, the rows may have lost their seconds."""
    booked, given = booked_rows(booking), rows_in(entry)
    if len(booked) != len(given):
        return False
    if isinstance(entry, Slip) and not has_same_details(booking, entry):
        return False
    if isinstance(entry, Hand) and id_key(booking.heading.table or "") != id_key(entry.table):
        return False
    is_instant = entry.has_offset if isinstance(entry, Slip) and not entry.row.ref else None
    for old, new in zip(booked, given, strict=True):
        is_rough = roughly and is_rough_for(new.at, old.at)
        if not is_rough and not is_same_time(old.at, new.at, calendar, is_instant):
            return False
    retimed = [structs.replace(old, at=new.at) for old, new in zip(booked, given, strict=True)]
    return _plain_content(entry, retimed) == _plain_content(entry, given)


def is_same_time(booked: str, given: str, calendar: Calendar, is_instant: bool | None) -> bool:
    """Allows for a booking made on a machine whose time-zone data differed from this one's.

    A time that the file gave by the clock then has another offset from UTC. A time that the file
    gave as an instant has another clock time. `is_instant` is None where either may be so.
    """
    if booked == given or booked[17:-6] != given[17:-6]:
        return booked == given
    moment = datetime.fromisoformat(booked)
    if calendar.local_text(moment) == booked:
        return False
    is_same_clock = booked[:-6] == given[:-6] and is_instant is not True
    return is_same_clock or (moment == datetime.fromisoformat(given) and is_instant is not False)


def is_rough_for(rough: str, exact: str) -> bool:
    """Whether one time is the other with its seconds dropped, or their fraction rounded."""
    moment = datetime.fromisoformat(rough)
    lost = datetime.fromisoformat(exact) - moment
    within_minute = moment - moment.replace(second=0, microsecond=0)
    unit = next((unit for unit in _PRECISIONS if not within_minute % unit), timedelta())
    return bool(lost) and -min(unit, _PRECISIONS[1]) / 2 <= lost < unit


def is_near(booked: str, entry: Hand | Slip, calendar: Calendar) -> bool:
    """Whether a hand or a slip that was booked with this time could be the given one."""
    at, is_instant = rows_in(entry)[0].at, entry.has_offset if isinstance(entry, Slip) else None
    is_same = is_same_time(booked, at, calendar, is_instant)
    return is_same or is_rough_for(at, booked) or is_rough_for(booked, at)


def _plain_content(entry: Hand | Slip, rows: Sequence[Row]) -> str:
    plain = [
        structs.replace(
            row, player=plain_id(row.player), dealer=plain_id(row.dealer), ref=plain_ref(row.ref)
        )
        for row in rows
    ]
    return fingerprint(_with_rows(entry, plain))


def _with_rows(entry: Hand | Slip, rows: list[Row]) -> Hand | Slip:
    if isinstance(entry, Hand):
        return structs.replace(entry, rows=rows)
    return structs.replace(entry, row=rows[0])
