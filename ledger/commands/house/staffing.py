"""Appointing staff, and replacing or revoking their keys."""

from collections.abc import Mapping
from typing import Any

from msgspec import convert

from domain import events as ev
from domain.house.staff import STAFF, Staff, staff_before, staff_changes
from domain.problems import refusal
from ledger.commands.writing.journal import Journal
from ledger.commands.writing.writer import Writer
from ledger.log.log import Log
from ledger.signoff import Signoff
from projections.models.house import load_house
from projections.models.register import Subject

StoredStaff = Mapping[str, Mapping[str, Any]]  # as a request carries it


def staff_now(log: Log) -> Staff:
    """From the log itself, since whoever can edit a read model must gain nothing by it."""
    return staff_before(log.history(STAFF), log.position + 1)


def refuse_if_staffed(staff: Staff) -> None:
    if staff:
        approvers = " or ".join(name for name, member in staff.items() if member.approves)
        raise refusal(
            "this ledger has staff, so this takes two people's keys",
            f"Add --sign-with and your own key file, which asks {approvers} to approve it.",
        )


def appoint(journal: Journal, signoff: Signoff, stored: StoredStaff) -> list[str]:
    """It comes last in its write, since what follows it is held to it. Says what changed."""
    staff = convert(stored, dict[str, ev.Member])
    changes = [f"Staff: {change}." for change in staff_changes(staff_now(journal.log), staff)]
    if changes:
        subject = Subject(STAFF, STAFF, open_today(journal))
        journal.append(ev.EntryBooked, subject, [ev.StaffAppointed(staff=staff)], signoff)
    if changes and not staff:
        changes.append("No staff are left, so corrections will no longer be signed.")
    return changes


def recover_staff(writer: Writer, signoff: Signoff, staff: StoredStaff) -> tuple[str, None]:
    changes = appoint(writer.journal, signoff, staff)
    if not changes:
        return "Nothing has changed.", None
    writer.warnings.append(
        "a recovery bypasses the old keys. It stays in the exceptions for good, and verify exits 1"
        " until it is told to accept it. Tell the auditor"
    )
    return "\n".join(["RECOVERED the staff without the keys that were in force.", *changes]), None


def open_today(journal: Journal) -> str:
    journal.flush()
    house = load_house(journal.db)
    assert house is not None
    return max(house.casino.calendar.gaming_day(journal.now), journal.first_open_day)
