"""The accountant's reports, the general-ledger export and the nightly job."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any, Literal, Unpack

from domain.calendar import Period
from ledger.api.session import Scope, Session
from projections.books import Books
from projections.report import Report
from projections.reports.catalogue import ReportName, report_named

if TYPE_CHECKING:
    from domain.booking import Booking
    from projections.reports.awards import History


class Accounting(Session):
    def report(
        self,
        name: ReportName,
        *,
        player: str | None = None,
        table: str | None = None,
        jackpot: str | None = None,
        per: Literal["table", "game"] | None = None,
        **scope: Unpack[Scope],
    ) -> Report:
        """One of the accountant's reports. `journal` is the general ledger, as it is exported.

        A `statement` is of one `player`, `table` or `jackpot`. `revenue` is `per` table or game.
        """
        given = {"player": player, "table": table, "jackpot": jackpot, "per": per}
        options: dict[str, Any] = {key: value for key, value in given.items() if value is not None}
        listed = report_named(name, options)

        def draw(books: Books, period: Period) -> Report:
            history = [self._history_within(books)] if listed.reads_history else []
            return listed.load()(books, period, *history, **options)

        return self._report(draw, scope)

    def _history_within(self, books: Books) -> "History":
        """Reads the open snapshot's log, and leaves out what some earlier books did not know."""
        from ledger.store.connection import Head
        from ledger.store.log import Log

        log = Log(self._db, Head(books.position, b"", ""))

        def history(entry: str) -> "Sequence[Booking]":
            return [it for it in log.history(entry) if it.position <= books.position]

        return history
