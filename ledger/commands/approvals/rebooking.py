"""An import that brings reversed entries back, which takes two people."""

from collections.abc import Sequence
from pathlib import Path

from domain.booking import Draft
from domain.signoff import Signoff
from domain.steps import parameter, words
from ledger.commands.approvals.correcting import correct
from ledger.commands.importing.importing import Importer
from ledger.commands.importing.intake import Intake
from ledger.commands.importing.rebooking import carried, carried_lines
from ledger.commands.writing.writer import open_writer
from ledger.reading import ReadOptions
from ledger.results import ImportResult, Outcome
from ledger.session import Session


def ask_to_rebook(
    session: Session, files: Sequence[Path], options: ReadOptions, signoff: Signoff
) -> ImportResult:
    """Nothing is booked. The request holds only what had been reversed."""
    with open_writer(session, keep=False) as writer:
        intake = Intake(writer, rebook=True, misread_rows=options.misread_rows)
        importer = Importer(intake)
        importer.take_files(files, writer.books, options, session.progress)
    found, reversed_entries = intake.result(), list(intake.brought_back.values())
    arguments = {"entries": carried(reversed_entries), "first_edition": False}
    outcome = correct(session, "rebook", signoff.reason, signoff.approved_by, arguments)
    notices = [*importer.notices, *outcome.warnings]
    if others := found.hands + found.slips + found.counts - len(reversed_entries):
        notices.append(
            words(f"{others:,} of the entries are new; import them without ", parameter("rebook"))
        )
    return ImportResult(
        events=outcome.events, duplicates=found.duplicates, notices=notices, request=outcome.request
    )


def bring_back_lines(
    session: Session, reason: str | None, approved_by: str | None, drafts: Sequence[Draft]
) -> Outcome:
    return correct(session, "rebook-lines", reason, approved_by, {"lines": carried_lines(drafts)})
