"""Accepting rows of `status`. The rules are in domain/rules/accepting.py."""

from collections.abc import Sequence

from domain import events as ev
from domain.calendar import Period
from domain.ids import entry_id
from domain.rules.accepting import acceptance_of, acceptance_told, findings_and_others, rows_named
from domain.rules.status.rows import StatusRow, days_of_id
from domain.signoff import Signoff
from ledger.commands.corrections.resolving import resolve_named
from ledger.commands.writing.writer import Writer
from projections.models.acceptances import ACCEPTANCE, acceptance_named
from projections.models.register import Subject
from projections.status import status_rows
from projections.status.survey import Survey


def accept(writer: Writer, signoff: Signoff, ids: Sequence[str]) -> tuple[str, str | None]:
    findings, names = findings_and_others(ids)
    repeats = {name: earlier for name in names if (earlier := acceptance_named(writer.db, name))}
    names = [name for name in names if name not in repeats]
    rows = rows_named(names, _listed(writer, names))
    entries = [book_acceptance(writer, row, signoff) for row in rows]
    lines = [f"{name} was already accepted by {old.accepted_by}." for name, old in repeats.items()]
    lines += map(acceptance_told, rows)
    if findings:
        lines.append(resolve_named(writer, signoff, findings)[0])
    return "\n".join(lines) or "Nothing was named.", entries[0] if len(entries) == 1 else None


def _listed(writer: Writer, names: Sequence[str]) -> dict[str, StatusRow]:
    """The rows of the days that these ids are about. One look covers however many ids there are."""
    periods = [period for name in names if (period := days_of_id(name))]
    if not periods:
        return {}
    days = Period(min(each.first for each in periods), max(each.last for each in periods))

    def rows_of(period: Period) -> dict[str, StatusRow]:
        rows = status_rows(Survey(writer.books, period, writer.today))
        return {row.id: row for row in rows if row.kind != "request"}

    listed = rows_of(days)
    # A run of silent days is cut off where the period ends, and its id says where that was.
    for period in {days_of_id(name) for name in names if name not in listed} - {days}:
        listed |= rows_of(period) if period else {}
    return listed


def book_acceptance(
    writer: Writer, row: StatusRow, signoff: Signoff, *, with_close: str | None = None
) -> str:
    """`with_close` is the day whose close accepts the row. It is kept as the heading's label."""
    entry = entry_id(ACCEPTANCE, row.id.lower())
    subject = Subject(entry, ACCEPTANCE, row.day, row.table, with_close)
    events = [acceptance_of(row), *row.on_record]
    writer.journal.append(ev.EntryAmended, subject, events, signoff, purpose=ACCEPTANCE)
    return entry
