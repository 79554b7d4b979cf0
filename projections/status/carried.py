"""Finds the closed days that still have rows, which a close records for `status` to search."""

from domain.calendar import Period
from domain.rules.status.closed_days import runs_to_carry
from domain.rules.status.kinds import unanswered
from projections.books import Books
from projections.models.acceptances import accepted_among
from projections.status.balances import credit_rows
from projections.status.counts import late_variances
from projections.status.paperwork import unfiled
from projections.status.survey import Survey


def carried_by_close(books: Books, day: str, today: str) -> list[Period]:
    """Every loader that uses `Survey.searched` must be asked here."""
    survey = Survey(books, Period(last=day), today)
    found = {
        "worklist": unfiled(survey),
        "late-variance": late_variances(survey),
        "impossible-balance": credit_rows(survey, known_by=day),
    }
    rows = [row._replace(kind=kind) for kind, of_kind in found.items() for row in of_kind]
    accepted = accepted_among(books.db, [row.id for row in rows])
    return runs_to_carry(row.day for row in unanswered(rows, accepted))
