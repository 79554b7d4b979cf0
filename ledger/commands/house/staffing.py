"""Appointing staff, and replacing or revoking their keys."""

from collections.abc import Mapping
from typing import Any

from msgspec import convert

from domain import events as ev
from domain.house.staff import STAFF, Staff, staff_before
from domain.problems import refusal
from domain.rules.house_changes.staff import staff_change
from domain.signoff import Signoff
from domain.steps import parameter, words
from ledger.commands.writing.journal import Journal
from ledger.commands.writing.writer import Writer
from ledger.log.log import Log
from projections.models.house import load_house

StoredStaff = Mapping[str, Mapping[str, Any]]  # as a request carries it


def staff_now(log: Log) -> Staff:
    """From the log itself, since whoever can edit a read model must gain nothing by it."""
    return staff_before(log.history(STAFF), log.position + 1)


def read_stored(staff: StoredStaff) -> Staff:
    return convert(staff, dict[str, ev.Member])


def refuse_if_staffed(staff: Staff) -> None:
    if staff:
        approvers = " or ".join(name for name, member in staff.items() if member.approves)
        raise refusal(
            "this ledger has staff, so this takes two people's keys",
            words("Add ", parameter("sign_with"), " and your own key file,")
            + f" which asks {approvers} to approve it.",
        )


def recover_staff(writer: Writer, signoff: Signoff, staff: StoredStaff) -> tuple[str, None]:
    journal = writer.journal
    for change in staff_change(staff_now(journal.log), read_stored(staff), open_today(journal)):
        assert change.draft
        journal.book(change.draft, signoff)
        writer.warnings.append(
            "a recovery bypasses the old keys. It stays in the exceptions for good, and verify"
            " exits 1 until it is told to accept it. Tell the auditor"
        )
        return f"RECOVERED the staff without the keys that were in force.\n{change.summary}", None
    return "Nothing has changed.", None


def open_today(journal: Journal) -> str:
    journal.flush()
    house = load_house(journal.db)
    assert house is not None
    return max(house.casino.calendar.gaming_day(journal.now), journal.first_open_day)
