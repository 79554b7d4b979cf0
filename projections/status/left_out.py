"""Loads the files that the night's job could not book."""

from collections.abc import Iterator

from domain.rules.status.left_out import left_out_rows
from domain.rules.status.rows import StatusRow
from projections.models.left_out import files_left_out
from projections.status.survey import Survey


def unbooked_files(survey: Survey) -> Iterator[StatusRow]:
    return left_out_rows(file for file in files_left_out(survey.db) if survey.covers(file.day))
