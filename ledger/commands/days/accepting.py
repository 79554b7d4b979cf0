"""Accepting rows of `status`: a person has looked, and says why nothing more is to be done."""

from collections.abc import Mapping, Sequence
from functools import cache

from domain import events as ev
from domain.calendar import Period
from domain.commands import command_line
from domain.ids import entry_id
from domain.problems import Problem, ProblemList
from ledger.commands.corrections.resolving import resolve_named
from ledger.commands.writing.writer import Writer
from ledger.signoff import Signoff
from projections.models.acceptances import ACCEPTANCES
from projections.models.register import Subject
from projections.status import open_items
from projections.status.item import Item, Survey, days_of_id


def accept(writer: Writer, signoff: Signoff, ids: Sequence[str]) -> tuple[str, str | None]:
    """To accept a finding is to resolve it."""
    names = list(dict.fromkeys(name.strip().upper() for name in ids))
    findings = [name for name in names if name.startswith("F")]
    items, lines = _look_up(writer, [name for name in names if name not in findings])
    entries = [_book(writer, item, signoff) for item in items]
    lines += (f"Accepted {item.id}, of {item.told}." for item in items)
    if findings:
        lines.append(resolve_named(writer, signoff, findings)[0])
    return "\n".join(lines) or "Nothing was named.", entries[0] if len(entries) == 1 else None


def _look_up(writer: Writer, names: Sequence[str]) -> tuple[list[Item], list[str]]:
    """The rows that are still open, and a line for each that is accepted already."""

    @cache
    def rows_of(period: Period) -> Mapping[str, Item]:
        return {item.id: item for item in open_items(Survey(writer.books, period, writer.today))}

    items, repeats, problems = [], [], ProblemList()
    for name in names:
        period = days_of_id(name)
        if earlier := ACCEPTANCES.select(writer.db, "id = ?", name):
            repeats.append(f"{name} was already accepted by {earlier[0].accepted_by}.")
        elif period and name in rows_of(period):
            items.append(rows_of(period)[name])
        else:
            problems.extend([_not_listed(name, period)])
    problems.refuse_if_any()
    return items, repeats


def _not_listed(name: str, period: Period | None) -> Problem:
    if period:
        return Problem(
            f"{name} is not listed: it has been answered, or its figures have changed",
            f"See what stands now: {command_line('status', '--from', period.first)}",
        )
    if name.startswith("R") and name[1:].isdigit():
        remedy = f"Decline it, or: {command_line('approve', name, '--sign-with', 'KEY')}"
        return Problem(f"{name} is a request, which only an approver's key can accept", remedy)
    return Problem(f"there is no row {name}", "Copy its id from: pitledger status")


def _book(writer: Writer, item: Item, signoff: Signoff) -> str:
    subject = Subject(entry_id("acceptance", item.id.lower()), "acceptance", item.day, item.table)
    event = ev.ItemAccepted(
        id=item.id,
        kind=item.kind,
        last_day=item.last_day or item.day,
        amount=item.cents,
        detail=item.detail,
    )
    writer.journal.append(ev.EntryAmended, subject, [event], signoff, purpose="acceptance")
    return subject.entry
