"""`setup`: load what the ledger knows, decide how the house file differs, and record that."""

import tomllib
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from domain.rules.house_changes import decide_setup
from domain.rules.house_changes.setup import Change, Release2Request
from domain.signoff import Signoff
from domain.steps import joined
from ledger.commands.house.house_file import parse_house_file
from ledger.commands.house.joining import join_fund
from ledger.commands.house.staffing import StoredStaff, read_stored, staff_now
from ledger.commands.writing.journal import Journal
from ledger.commands.writing.writer import Writer
from projections.facts.setup import setup_facts
from projections.models.house import counted_days_from, latest_settings


def change_house(writer: Writer, signoff: Signoff, **arguments: Any) -> tuple[str, None]:
    # What the writer has made of the old house must not outlive it.
    writer.journal.watchers.clear()
    del writer.journal.house
    return record_house(writer.journal, signoff, **arguments), None


def record_house(
    journal: Journal,
    signoff: Signoff,
    *,
    file_name: str,
    text: str,
    staff: StoredStaff,
    applies_from: str | None,
    until: str | None,
    dates_settings: bool = False,  # left out only by a request that release 2 made
) -> str:
    """Takes the file's text and its staff's keys, because an approver may not have the files."""
    file, house = parse_house_file(file_name, text, is_from_release_2=not dates_settings)
    moment = None if applies_from is None else house.casino.calendar.parse_time(applies_from)
    setup = replace(
        setup_facts(journal.db, house, journal.now, moment, until),
        staff=read_stored(staff),
        staff_in_force=staff_now(journal.log),
        release_2_request=None if dates_settings else _release_2_request(journal, text),
    )
    changes, faults = decide_setup(setup)
    file.refuse(faults)
    for change in changes:
        if change.draft:
            journal.book(change.draft, signoff, file=file.name)
    _book_what_follows(journal, changes, signoff)
    return joined("\n", (change.summary for change in changes)) or "Nothing has changed."


def _release_2_request(journal: Journal, text: str) -> Release2Request:
    is_strict = tomllib.loads(text).get("controls", {}).get("strict", False)
    return Release2Request(is_strict, latest_settings(journal.db))


def _book_what_follows(journal: Journal, changes: Sequence[Change], signoff: Signoff) -> None:
    """The open days that are booked already gain or lose their takings and awards at once."""
    joining = [change.joining_table for change in changes if change.joining_table]
    changed = [change.relogged_table or change.corrected_table for change in changes]
    if not (names := [*joining, *filter(None, changed)]):
        return
    journal.flush()
    writer, first_open = Writer(journal), journal.first_open_day
    for table in joining:
        join_fund(writer, table, signoff)
    names += [fund.name for fund in map(writer.house.fund_joined_by, names) if fund]
    for name in dict.fromkeys(names):
        writer.jackpots.review(name, first_open)
        for day in counted_days_from(writer.db, name, first_open):
            writer.takings.touch(day, [name])
    writer.settle()
