"""Recording which files are missing from the books. See domain/rules/status/left_out.py."""

from collections.abc import Iterable

from domain.calendar import BEGINNING
from domain.rules.status.left_out import InputSeen, leave_out, take_in
from ledger.commands.writing.writer import Writer, open_writer
from ledger.session import Session
from projections.models.days import open_days
from projections.models.left_out import files_left_out


def note_left_out(session: Session, file: InputSeen, needed_from: str) -> None:
    with open_writer(session) as writer:
        db, journal = writer.db, writer.journal
        if needed_from == BEGINNING:
            needed_from = min(open_days(db), default=BEGINNING)
        days = journal.first_open_day, writer.open_today
        for draft in leave_out(file, needed_from, files_left_out(db), *days):
            journal.book(draft)


def note_taken_in(writer: Writer, files: Iterable[InputSeen]) -> None:
    waiting = files_left_out(writer.db)
    for file in files if waiting else ():
        for draft in take_in(file, waiting, writer.journal.first_open_day):
            writer.journal.book(draft)
        writer.journal.flush()
        waiting = files_left_out(writer.db)
