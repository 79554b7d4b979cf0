"""Loads the entries that broke a rule, came late, are missing, or have an unlikely date."""

from collections.abc import Iterator

from domain.calendar import FOREVER, Period, add_days
from domain.rules.status.late_entries import late_entries
from domain.rules.status.rows import REASON, StatusRow
from domain.rules.status.stray_dates import DatedEntry, stray_date
from domain.steps import step
from projections.facts.days.slip_gaps import slip_gaps
from projections.models.days import days_with_entries, last_unanswered_close, open_findings_in
from projections.models.late_entries import late_entries_posted_from
from projections.models.queries.floor_entries import posting_day_at, standing_entries_on
from projections.status.survey import Survey


def open_findings(survey: Survey) -> Iterator[StatusRow]:
    for finding in open_findings_in(survey.db, survey.period):
        subject = ", ".join(filter(None, (f"hand {finding.hand}", finding.player)))
        yield StatusRow(
            *(finding.id, finding.day, finding.table_name, finding.cost),
            f"{subject}: {finding.detail}",
            next=step("resolve", finding.id, reason=REASON),
        )


def late_files(survey: Survey) -> Iterator[StatusRow]:
    """Only what was posted on a day that is still open.

    A day cannot close until its late entries are accepted. Those that an earlier release posted on
    a day since closed were part of the figures that two people signed for that day.
    """
    entries = [
        entry
        for entry in late_entries_posted_from(survey.db, survey.first_open_day)
        if survey.covers(entry.day, entry.posting_day)
    ]
    if days := [entry.day for entry in entries]:
        yield from late_entries(entries, survey.accepted_ids(min(days), max(days)))


def missing_slips(survey: Survey) -> Iterator[StatusRow]:
    """A closed day's gaps were answered before it closed, unless an earlier release closed it."""
    periods = [survey.open_part]
    if last := last_unanswered_close(survey.db):
        periods.append(Period(survey.period.first, min(last, survey.period.last)))
    for period in periods:
        yield from (gap.row for gap in slip_gaps(survey.db, period, FOREVER))


def stray_dates(survey: Survey) -> Iterator[StatusRow]:
    db, (_, strays) = survey.db, survey.runs
    far = [day for run in strays for day in days_with_entries(db, run)]
    for day in {*far, *days_with_entries(db, Period(add_days(survey.today, 1)))}:
        rows = standing_entries_on(db, day)
        if rows and survey.covers(day, posting_day_at(db, rows[0].position)):
            entries = [DatedEntry(row.entry, row.table_name, row.cents) for row in rows]
            yield stray_date(day, entries, is_far=day in far)
