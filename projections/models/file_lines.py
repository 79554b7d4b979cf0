"""Which line of which file each booking was made from, and under which settings."""

from typing import NamedTuple

from domain import events as ev
from domain.booking import Booking
from projections.models.house import CASINO, DATED_CHANGES
from projections.store.database import Database
from projections.store.read_model import Changes, ReadModel, StoredTable


class FileLine(NamedTuple):
    file: int  # the start of its SHA-256, as a number; the booking's heading has the whole
    line: int
    position: int


FILE_LINES = StoredTable("file_lines", FileLine, ["file", "line", "position"], ["position"])


def _key(sha256: str) -> int:
    return int(sha256[:15], 16)


def _booked(heading: ev.EntryBooked, booking: Booking, changes: Changes) -> None:
    if heading.file_sha256 and heading.line:
        changes.insert(
            FILE_LINES, FileLine(_key(heading.file_sha256), heading.line, booking.position)
        )


MODEL = ReadModel("file_lines", version=1, tables=[FILE_LINES], folds={ev.EntryBooked: _booked})


def lines_booked_from(db: Database, sha256: str, until: int) -> int:
    """How many of a file's lines had been booked by this position."""
    statement = "SELECT COUNT(DISTINCT line) FROM file_lines WHERE file = ? AND position <= ?"
    return int(db.over(FILE_LINES).value(statement, _key(sha256), until))


def last_booking_from(db: Database, sha256: str, line: int, until: int) -> int | None:
    """The position of the latest booking made from this line, up to a position."""
    statement = "SELECT MAX(position) FROM file_lines WHERE file = ? AND line = ? AND position <= ?"
    position: int | None = db.over(FILE_LINES).value(statement, _key(sha256), line, until)
    return position


def settings_changed_at(db: Database) -> int:
    """The position at which the house file's settings were last recorded."""
    return int(db.over(CASINO).value("SELECT MAX(position) FROM casino") or 0)


def shifts_adopted_at(db: Database) -> int:
    """The position at which shifts were first added to a ledger in use, or else 0."""
    statement = "SELECT MIN(position) FROM dated_changes WHERE table_name IS NULL"
    return int(db.over(DATED_CHANGES).value(statement) or 0)
