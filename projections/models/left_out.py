"""The files that the night's job could not book, until they are imported."""

from domain import events as ev
from domain.booking import Booking
from domain.rules.intake.answers import heading_of
from domain.rules.status.left_out import LeftOutFile
from projections.store.database import Database
from projections.store.read_model import Changes, ReadModel, RevisedTable

LEFT_OUT = RevisedTable("left_out_files", LeftOutFile, ["position"])


def _left_out(event: ev.FileLeftOut, booking: Booking, changes: Changes) -> None:
    heading = heading_of(booking)
    file = heading.file or "", heading.file_sha256 or ""
    changes.insert(LEFT_OUT, LeftOutFile(booking.position, heading.day, *file, event.begins_by))


def _taken_in(event: ev.FileTakenIn, _: Booking, changes: Changes) -> None:
    changes.delete(LEFT_OUT, position=event.left_out_at)


MODEL = ReadModel(
    "left_out",
    version=1,
    tables=[LEFT_OUT],
    folds={ev.FileLeftOut: _left_out, ev.FileTakenIn: _taken_in},
)


def files_left_out(db: Database) -> list[LeftOutFile]:
    """Those that were accepted are still here."""
    return LEFT_OUT.select(db, "1 = 1 ORDER BY position")
