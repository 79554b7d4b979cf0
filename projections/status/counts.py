"""Counts of closed days that have since proved to be out."""

from collections.abc import Iterator

from domain.rules.late_counts import late_variances_of
from domain.rules.status.rows import StatusRow
from projections.facts.late_counts import closed_days_reached
from projections.status.survey import Survey


def late_variances(survey: Survey) -> Iterator[StatusRow]:
    for closed in closed_days_reached(survey.books, survey.period):
        yield from (variance.row for variance in late_variances_of(closed))
