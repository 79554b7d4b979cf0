"""The accountant's reports, the general-ledger export and the nightly job."""

from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal, Unpack, cast

from domain.calendar import Period
from domain.problems import Damaged, refusal
from ledger.api.session import FilePath, Scope, Session
from ledger.booking.signoff import sign_off
from ledger.nightly.results import Night
from projections.books import Books
from projections.report import Report
from projections.reports.catalogue import ReportName, report_named

if TYPE_CHECKING:
    from domain.booking import Booking
    from ledger.api import Ledger
    from ledger.nightly.reports_folder import Formats, PageRenderer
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

    def nightly(
        self,
        inbox: FilePath | None = None,
        reports: FilePath = "reports",
        *,
        close: bool = False,
        approved_by: str | None = None,
        key: FilePath | None = None,
        settle: float = 2,
        formats: "Formats | None" = None,
        page: "PageRenderer | None" = None,
    ) -> Night:
        """Import the inbox, verify, reconcile, close clean days, write reports and sign.

        Unlike other calls it is many transactions. Once it has begun, whatever stops it is told in
        the result's `exit_code` and `problems`, beside what was done. A new file must stand still
        for `settle` seconds. Each report is written by each of `formats`, such as
        `{"csv": to_bytes}`, and each day's audit page by `page`.
        """
        from ledger.nightly.lock import only_run
        from ledger.nightly.reports_folder import make_folder
        from ledger.nightly.run import NightRun, Plan

        if close != (approved_by is not None):
            remedy = "Give both, such as: --close --approved-by Lee"
            raise refusal("--close and --approved-by go together", remedy)
        plan = Plan(
            inbox=None if inbox is None else Path(inbox),
            reports=Path(reports),
            approved_by=sign_off(self._by, None, approved_by).approved_by,
            key=None if key is None else Path(key),
            settle_seconds=settle,
            formats=formats or {},
            page=page,
        )
        plan.check()
        with suppress(Damaged), self._db.reading():  # damage is for the run to report
            pass  # a ledger that is not there is refused before any folder is made
        with only_run(make_folder(plan.reports), self._db.wait_seconds, self._notify):
            return NightRun(cast("Ledger", self), self._books, plan).run()

    def _history_within(self, books: Books) -> "History":
        """Reads the open snapshot's log, and leaves out what some earlier books did not know."""
        from ledger.log.connection import Head
        from ledger.log.log import Log

        log = Log(self._db, Head(books.position, b"", ""))

        def history(entry: str) -> "Sequence[Booking]":
            return [it for it in log.history(entry) if it.position <= books.position]

        return history
