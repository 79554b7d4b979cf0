"""What waits for a second signature, and what became of the rest."""

from datetime import datetime

from domain.calendar import Period
from domain.steps import Blank, step, words
from projections.books import Books
from projections.facts.review.authors import Authors
from projections.models.authors import decision_positions
from projections.models.requests import ApprovalRequest, requests_in, waiting_requests
from projections.report import Column, Report, tabulate

_COLUMNS = (
    Column("id"),
    Column("action"),
    Column("day", "day"),
    Column("by"),
    Column("status"),
    Column("decided_by", minor=1),
    Column("requested_at", "time", minor=1),
    Column("decided_at", "time", minor=2),
    Column("summary", below=True),
    Column("reason", below=True),
    Column("why_declined", below=True),
    Column("position", "count", minor=3),
    Column("login", minor=1),
    Column("decided_login", minor=2),
)


def _told(request: ApprovalRequest) -> str:
    """A summary is worded as if it had been booked."""
    summary = request.summary.replace("\n", " ")
    return summary if request.status == "approved" else f"If approved: {summary}"


def requests_report(books: Books, period: Period, *, decided_too: bool) -> Report:
    def local(moment: str | None) -> str | None:
        calendar = books.house.casino.calendar
        return moment and calendar.local_text(datetime.fromisoformat(moment).replace(microsecond=0))

    waiting = (request for request in waiting_requests(books.db) if period.holds(request.day))
    shown = requests_in(books.db, period) if decided_too else list(waiting)
    authors, decided_at = Authors(books.db), decision_positions(books.db, period)
    rows = (
        (
            request.id,
            request.action,
            request.day,
            request.requested_by,
            request.status,
            request.decided_by,
            local(request.requested_at),
            local(request.decided_at),
            _told(request),
            request.reason,
            request.why_declined,
            request.position,
            authors.login(request.position, request.requested_by),
            request.decided_by and authors.login(decided_at[request.entry], request.decided_by),
        )
        for request in shown
    )
    notes = [
        words(
            "To see what one would book, and then sign it: ",
            step("approve", request.id, sign_with=Blank("NAME.key")),
        )
        for request in shown
        if request.status == "waiting"
    ]
    return tabulate("Requests" if decided_too else "Waiting requests", _COLUMNS, rows, notes[:1])
