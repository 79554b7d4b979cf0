"""Setting a house up or changing it, and the way back when its staff's keys are lost."""

from dataclasses import replace
from pathlib import Path
from typing import Any

from domain.games.odds import paytable_warning
from domain.house.staff import RECOVERY
from domain.problems import Problem, Refused
from domain.signoff import sign_off, storable
from domain.steps import parameter
from ledger.commands.approvals.asking import ask
from ledger.commands.approvals.correcting import correct
from ledger.commands.house.house_file import load_house_file
from ledger.commands.house.setting_up import record_house
from ledger.commands.house.staff_file import read_staff
from ledger.commands.house.staffing import refuse_if_staffed, staff_now
from ledger.commands.writing.journal import Journal
from ledger.results import Outcome
from ledger.session import Session


def set_up(
    session: Session, path: Path, reason: str | None, approved_by: str | None, **dates: str | None
) -> Outcome:
    """A correction like any other, except that it may create the ledger, and its first staff."""
    signoff = sign_off(session.by, reason, approved_by)
    file, house = load_house_file(path)
    arguments: dict[str, Any] = {
        "file_name": file.name.encode(errors="replace").decode(),
        "text": "\n".join(file.lines),
        "staff": read_staff(file, path.parent),
        "dates_settings": True,
        **dates,
    }
    if session.sign_with:
        file.refuse_private_numbers()
        outcome = correct(session, "setup", reason, approved_by, arguments)
    else:
        with session.writing(creating=True) as head:
            journal = Journal(session.db, head, session.by)
            staff = staff_now(journal.log)
            summary = record_house(journal, signoff, **arguments)
            if journal.events_added:
                refuse_if_staffed(staff)
            journal.finish()
        outcome = Outcome(summary, events=journal.events_added)
    # Outside the lock, because unusual rules take seconds to work out.
    tables = house.tables.values() if outcome.events else ()
    warnings = (
        paytable_warning(table.name, table.game, table.first_rules)
        for table in tables
        if table.first_rules
    )
    return replace(outcome, warnings=(*outcome.warnings, *filter(None, warnings)))


def ask_for_recovery(session: Session, path: Path, reason: str) -> Outcome:
    file, _ = load_house_file(path)
    staff = read_staff(file, path.parent)
    if not staff:
        remedy = "List the new staff under [staff.NAME], each with a key from keygen."
        raise Refused(Problem("this house file has no staff", remedy, file.name))
    return ask(session, RECOVERY, storable(reason, parameter("reason")), {"staff": staff})
