"""Loads the patterns that can be seen on the open days."""

from collections.abc import Iterator

from domain.calendar import Period
from domain.rules.patterns.cases import Case
from domain.rules.status.rows import StatusRow
from projections.facts.patterns import unanswered_cases
from projections.status.survey import Survey


def open_cases(survey: Survey) -> Iterator[Case]:
    asked, all_open = survey.open_part, Period(survey.first_open_day)
    return unanswered_cases(
        survey.books, asked, all_open, survey.open_days, survey.today, survey.checks
    )


def patterns(survey: Survey) -> Iterator[StatusRow]:
    return (case.row for case in open_cases(survey))
