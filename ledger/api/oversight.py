"""The audit page's figures, and the dealers' records."""

from typing import TYPE_CHECKING, Unpack

from domain.calendar import Period
from ledger.api.session import Scope, Session, period_of
from projections.books import Books
from projections.report import Report

if TYPE_CHECKING:
    from ledger.audit_page.page import AuditPage


class Oversight(Session):
    def dealers(self, *, pairs: bool = False, **scope: Unpack[Scope]) -> Report:
        """Each dealer's hands and mistakes; or, with `pairs`, the players whom they overpaid."""
        from projections.dealers import review_dealers

        def draw(books: Books, period: Period) -> Report:
            review = review_dealers(books, period)
            return review.by_pair if pairs else review.by_dealer

        return self._report(draw, scope)

    def audit_page(self, **scope: Unpack[Scope]) -> "AuditPage":
        """Every figure of the audit report, from one snapshot."""
        from ledger.audit_page.page import draw_page
        from ledger.log.log import Log

        period = period_of(scope)
        with self._db.reading() as head, self._books_at(head, scope.get("as_of")) as books:
            return draw_page(books, Log(self._db, head), period)
