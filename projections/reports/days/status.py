"""The `status` report: each thing that needs a person, and what to run next."""

from domain.rules.status.kinds import counted_kinds
from domain.rules.status.rows import next_step
from domain.rules.status.verdict import verdict_on
from domain.steps import joined, words
from projections.models.days import days_with_entries
from projections.report import Column, Report, money, tabulate
from projections.status import status_rows
from projections.status.survey import Survey

STATUS_COLUMNS = (
    Column("id"),
    Column("kind"),
    Column("day", "day"),
    Column("table"),
    money("amount", totalled=False),
    Column("detail", below=True),
    Column("next"),
)


def status_report(survey: Survey, table: str | None = None) -> Report:
    table = table and survey.books.house.place_name(table)
    rows = [row for row in status_rows(survey) if row.concerns(table)]
    cells = (
        (
            *(row.id, row.kind, row.day, row.table, row.cents),
            joined("; ", filter(None, (row.detail, row.advice))),
            words(next_step(row, has_staff=survey.has_staff)),
        )
        for row in rows
    )
    kinds = counted_kinds((row.kind, row.id) for row in rows)
    notes = [verdict_on(kinds, f"at {table}" if table else "").headline]
    if not (rows or any(days_with_entries(survey.db, survey.period))):
        notes.insert(0, "No entry is booked in this period.")
    return tabulate(f"Status, {survey.period}", STATUS_COLUMNS, cells, notes)
