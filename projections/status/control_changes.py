"""Loads the controls that were loosened."""

from collections.abc import Iterator

from domain.rules.review.authorship import person_words
from domain.rules.status.control_changes import LoosenedControl, control_changes
from domain.rules.status.rows import StatusRow
from projections.facts.review.authors import Authors
from projections.models.house import loosenings_in
from projections.status.survey import Survey


def loosened_controls(survey: Survey) -> Iterator[StatusRow]:
    authors = Authors(survey.db)
    return control_changes(
        LoosenedControl(position, day, change, person_words(by, authors.login(position, by)))
        for position, _, day, change, by in loosenings_in(survey.db, survey.period)
    )
