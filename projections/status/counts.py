"""Counts of closed days that have since proved to be out."""

from collections.abc import Iterator

from domain.rules.late_counts import late_variances_of
from domain.rules.status.rows import StatusRow
from projections.facts.counts.late_counts import closed_days_reached
from projections.status.survey import Survey


def late_variances(survey: Survey) -> Iterator[StatusRow]:
    for part in survey.searched:
        for closed in closed_days_reached(survey.books, part):
            # A part also reaches earlier days, but does not load all that is known of them.
            if part == survey.period or part.holds(closed.day):
                yield from (variance.row for variance in late_variances_of(closed))
