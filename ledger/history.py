"""Reports that need the log or two moments, beside the books."""

from collections.abc import Callable
from functools import partial

from domain.calendar import Period
from domain.problems import refusal
from ledger.log.log import bookings_in
from ledger.log.tree import stored_root
from ledger.session import Moment, Scope, Session, today_of
from projections.report import Report
from projections.reports.audit_page.page import AuditPage, draw_page
from projections.reports.review.changes import Touched, changes_report, figures_of


def changes(session: Session, since: Moment, until: Moment | None, period: Period) -> Report:
    with session.snapshot() as snapshot:
        end, start = snapshot.position_of(until), snapshot.position_of(since)
        if start > end:
            raise refusal(f"--since is at position {start}, after --until at {end}", "Swap them.")
        with snapshot.books_at(end) as books:
            touched = Touched.since(start, books, period)
            after = figures_of(books, period, touched)
        with snapshot.books_at(start) as books:
            before = figures_of(books, period, touched)
        return changes_report(before, after, bookings_in(snapshot.log.pages(start, end)), period)


def report_from_log(session: Session, draw: Callable[..., Report], scope: Scope) -> Report:
    """For a report that reads the bookings which the books point it to."""
    with session.snapshot() as snapshot:
        return snapshot.report(partial(draw, read=snapshot.bookings), scope)


def audit_page(session: Session, period: Period, as_of: Moment | None) -> AuditPage:
    with session.snapshot() as snapshot, snapshot.books_at(snapshot.position_of(as_of)) as books:
        root = stored_root(session.db, books.position).hex()
        return draw_page(
            books, period, root, snapshot.today.position - books.position, today_of(books, as_of)
        )
