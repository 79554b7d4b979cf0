"""A close is asked for as its day will stand once the requests before it have been approved.

`status` shows the day as it stands now. Those requests may answer some rows, and bring others.
"""

from collections.abc import Iterator
from contextlib import contextmanager, suppress

from domain import events as ev
from domain.calendar import Period
from domain.problems import Refused
from domain.rules.approvals import Asked, RowsAround
from domain.rules.status.rows import StatusRow
from ledger.commands.approvals.steps import UNKNOWN_APPROVER, Asker, book, sign, waiting_before
from ledger.commands.writing.journal import Journal
from ledger.commands.writing.writer import Writer, open_writer
from ledger.log.databases.trial import rolled_back, undone_if_refused
from ledger.log.log import Log
from ledger.session import Session
from projections.status import status_rows
from projections.status.survey import Survey


@contextmanager
def after_earlier_requests(
    session: Session, request: ev.RequestMade, approver: str
) -> Iterator[tuple[Session, list[str]]]:
    """Book the requests that this one must follow, give their ids, and afterwards undo it all."""
    assert session.inside
    follows = []
    with rolled_back(session.db):
        for earlier in waiting_before(Log(session.db, session.inside), request):
            with suppress(Refused):
                session = _as_if_approved(session, earlier, approver)
                follows.append(earlier.id)
        yield session, follows


def rows_around(session: Session, request: ev.RequestMade) -> RowsAround:
    with after_earlier_requests(session, request, UNKNOWN_APPROVER) as (later, follows):
        if not follows:
            return RowsAround([], {}, {})
        after = _rows_up_to(later, request.arguments["day"])
    return RowsAround(follows, _rows_up_to(session, request.arguments["day"]), after)


def _rows_up_to(session: Session, day: str) -> dict[str, StatusRow]:
    assert session.inside
    writer = Writer(Journal(session.db, session.inside, session.by))
    survey = Survey(writer.books, Period(writer.journal.first_open_day, day), writer.today)
    return {row.id: row for row in status_rows(survey)}


def _as_if_approved(session: Session, asked: Asked, approver: str) -> Session:
    with undone_if_refused(session.db), open_writer(session) as writer:
        first = writer.journal.log.position + 1
        book(writer, asked.request, Asker.of(asked), approver)
        sign(writer.journal, None, asked.booking.entry, ev.RequestApproved(first=first))
    return session._replace(inside=writer.journal.head)
