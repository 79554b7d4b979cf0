"""Reports that need more than one view of the books: `changes`, `trace` and the audit page."""

import os
from collections.abc import Callable
from functools import partial
from pathlib import Path

from domain.calendar import Period
from domain.problems import refusal
from domain.rules.review.exceptions import HOUSE_KINDS
from domain.steps import parameter, words
from ledger.log.log import bookings_in
from ledger.log.tree import stored_root
from ledger.session import FilePath, Moment, Scope, Session, Snapshot, today_of
from projections.models.queries.review import late_or_of_kinds_between
from projections.report import Report
from projections.reports.audit_page.page import AuditPage, draw_page
from projections.reports.review.changes import TouchedRows, changes_report, figures_at


def changes(
    session: Session, since: Moment | FilePath, until: Moment | FilePath | None, period: Period
) -> Report:
    with session.snapshot() as snapshot:
        end, start = _position_of(snapshot, until), _position_of(snapshot, since)
        if start > end:
            cause = words(
                parameter("since"),
                f" is at position {start}, after ",
                parameter("until"),
                f" at {end}",
            )
            raise refusal(cause, "Swap them.")
        with snapshot.books_at(end) as books:
            touched = TouchedRows.since(start, books, period)
            after = figures_at(books, period, touched)
        with snapshot.books_at(start) as books:
            before = figures_at(books, period, touched)
        chosen = late_or_of_kinds_between(snapshot.today.db, start, end, period, HOUSE_KINDS)
        beside, between = (
            list(snapshot.bookings(chosen)),
            bookings_in(snapshot.log.pages(start, end)),
        )
        return changes_report(before, after, between, beside, snapshot.log.history, period)


def _position_of(snapshot: Snapshot, moment: Moment | FilePath | None) -> int:
    """The position of a moment, or of a checkpoint file that the log is shown to extend."""
    if isinstance(moment, str) and not moment.strip().replace(",", "").isdigit():
        names_a_file = moment.endswith(".checkpoint") or os.access(moment, os.F_OK)
        moment = Path(moment) if names_a_file else moment
    if not isinstance(moment, os.PathLike):
        return snapshot.position_of(moment)
    from ledger.audit.checkpoints import note_of_log
    from ledger.audit.notes import claimed_checkpoint

    return claimed_checkpoint(note_of_log(snapshot.log, Path(moment))).size


def report_from_log(session: Session, draw: Callable[..., Report], scope: Scope) -> Report:
    """Draw a report that also reads bookings from the log, through its `read` argument."""
    with session.snapshot() as snapshot:
        return snapshot.report(partial(draw, read=snapshot.bookings), scope)


def audit_page(session: Session, period: Period, as_of: Moment | None) -> AuditPage:
    with session.snapshot() as snapshot, snapshot.books_at(snapshot.position_of(as_of)) as books:
        root = stored_root(session.db, books.position).hex()
        return draw_page(
            books, period, root, snapshot.today.position - books.position, today_of(books, as_of)
        )
