"""Reading the books: what needs a person, balances, reports and exports."""

from collections.abc import Sequence
from decimal import Decimal
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal, Unpack

from domain.calendar import Period, parse_day
from domain.problems import one_of, refusal
from domain.steps import parameter, words
from ledger.api.arguments import finding_filters, optional_path
from ledger.formats.command_line import with_commands
from ledger.session import Day, FilePath, Moment, Scope, Session, period_of, today_of
from projections.books import Books
from projections.report import Report
from projections.reports import only_table, report_named

if TYPE_CHECKING:
    from ledger.reports.export import Export
    from ledger.warehouse.exporting import Exported
    from projections.reports.audit_page.page import AuditPage
    from projections.reports.days.reconciliation import Reconciliation


class Reporting:
    """A part of the Ledger."""

    _session: Session

    def status(self, *, table: str | None = None, **scope: Unpack[Scope]) -> Report:
        """Everything that needs a person, each with its id and the command to run next."""
        from projections.reports.days.status import status_report
        from projections.status.survey import Survey

        def draw(books: Books, period: Period) -> Report:
            return status_report(Survey(books, period, today_of(books, scope.get("as_of"))), table)

        return self._session.report(draw, scope)

    def investigate(
        self, day: Day, *, table: str | None = None, as_of: Moment | None = None
    ) -> Report:
        """The likely causes of each of a day's variances, in order, with their evidence."""
        from projections.investigation.report import investigation_report

        with self._session.books(as_of) as books:
            return with_commands(investigation_report(books, parse_day(day), table))

    def reconcile(
        self,
        day: Day,
        *,
        as_of: Moment | None = None,
        table: str | None = None,
        shift: str | None = None,
        problems: bool = False,
    ) -> "Reconciliation":
        """One gaming day's books against its counts."""
        from projections.reports.days.reconciliation import reconcile

        with self._session.books(as_of) as books:
            return reconcile(
                books,
                parse_day(day),
                today_of(books, as_of),
                table=table,
                shift=shift,
                problems=problems,
            )

    def balances(
        self,
        of: Literal["players", "tables", "jackpots"],
        *,
        table: str | None = None,
        **scope: Unpack[Scope],
    ) -> Report:
        """Flows over the period, and balances at its end."""
        from projections.reports.accounts.balances import BALANCES

        if of == "players" and table is not None:
            remedy = words("Leave ", parameter("table"), " out.")
            raise refusal("players' balances are not kept by table", remedy)
        return self._session.report(only_table(BALANCES[one_of(of, list(BALANCES))], table), scope)

    def findings(
        self,
        *,
        statuses: str | Sequence[str] = ("open", "resolved"),
        table: str | None = None,
        kind: str | None = None,
        player: str | None = None,
        hand: str | int | None = None,
        dealer: str | None = None,
        min_cost: Decimal | str | int | None = None,
        **scope: Unpack[Scope],
    ) -> Report:
        """Broken rules, each with what was expected and what happened."""
        from projections.reports.review.findings import findings_report, list_findings

        filters = finding_filters(
            hand, min_cost, table=table, kind=kind, player=player, dealer=dealer
        )

        def draw(books: Books, period: Period) -> Report:
            return findings_report(
                list_findings(books, period, statuses=statuses, **filters), period
            )

        return self._session.report(draw, scope)

    def days(self, *, only_open: bool = False, **scope: Unpack[Scope]) -> Report:
        """Which gaming days are open, and what stands between each and its close."""
        from projections.reports.days.listing import days_report

        return self._session.report(partial(days_report, only_open=only_open), scope)

    def entries(
        self, *, table: str | None = None, kind: str | None = None, **scope: Unpack[Scope]
    ) -> Report:
        """Hands, slips, counts and adjustments, with their ids."""
        from projections.reports.entries.listing import entries_report

        return self._session.report(partial(entries_report, table=table, kind=kind), scope)

    def requests(self, *, decided_too: bool = False, **scope: Unpack[Scope]) -> Report:
        """The corrections that wait for a second signature."""
        from projections.reports.review.requests import requests_report

        return self._session.report(partial(requests_report, decided_too=decided_too), scope)

    def report(
        self,
        name: str,
        *,
        player: str | None = None,
        table: str | None = None,
        jackpot: str | None = None,
        per: str | Sequence[str] | None = None,
        day: Day | None = None,
        first: Day | None = None,
        last: Day | None = None,
        month: str | None = None,
        as_of: Moment | None = None,
        **options: Any,
    ) -> Report:
        """One of the accountant's reports. `journal` is the general ledger, as it is exported.

        A `statement` is of one `player`, `table` or `jackpot`. `revenue` is `per` any of table,
        game, shift, day and month, and takes a period to `compare` with.
        """
        scope = Scope(day=day, first=first, last=last, month=month, as_of=as_of)
        options |= {"player": player, "table": table, "jackpot": jackpot, "per": per}
        given = {key: value for key, value in options.items() if value is not None}
        return self._session.report(report_named(name, given).drawing(**given), scope)

    def dealers(self, *, pairs: bool = False, **scope: Unpack[Scope]) -> Report:
        """Each dealer's hands and mistakes; or, with `pairs`, the players whom they overpaid."""
        return self.report("dealers", pairs=pairs, **scope)

    def odds(self, table: str) -> Report:
        """What a table's latest rules are worth to the house."""
        from ledger.reports.odds import odds_report

        with self._session.books() as books:
            return odds_report(books.house.table(table))

    def audit_page(self, **scope: Unpack[Scope]) -> "AuditPage":
        """Every figure of the audit report, from one snapshot."""
        from ledger.reports.history import audit_page

        return audit_page(self._session, period_of(scope), scope.get("as_of"))

    def save(self, report: Report, output: FilePath, *, form: str | None = None) -> None:
        """Write a report to a file, as a table, json, csv, excel-csv or xlsx.

        The format defaults to the one that the file's name ends in. No input is overwritten.
        """
        from ledger.reports.export import save_report

        save_report(self._session, report, Path(output), form)

    def export(
        self,
        output: FilePath | None = None,
        *,
        form: str | None = None,
        summary: bool = False,
        opening: bool = False,
        no_opening: bool = False,
        **scope: Unpack[Scope],
    ) -> "Export":
        """The general-ledger journal, as hledger, beancount, csv, quickbooks, xero or aicpa."""
        from ledger.reports.export import export

        options = {"summary": summary, "opening": opening, "no_opening": no_opening}
        return export(self._session, optional_path(output), form, scope, **options)

    def warehouse(self, folder: FilePath, property: str) -> "Exported":  # noqa: A002
        """Add what has been booked since the last call to a group's warehouse, as Parquet."""
        from ledger.warehouse.exporting import export_to_warehouse

        return export_to_warehouse(self._session, folder, property)
