"""Balances, findings and the reconciliation."""

from collections.abc import Sequence
from functools import partial
from typing import Literal, Unpack

from domain.calendar import Period, parse_day
from domain.problems import one_of
from ledger.api.session import Day, Moment, Scope, Session
from projections import balances
from projections.books import Books
from projections.findings import findings_report, select_findings
from projections.reconciliation import Reconciliation, days_report, reconcile
from projections.register import entries_report
from projections.report import Report

_BALANCES = {"players": balances.players, "tables": balances.tables, "jackpots": balances.jackpots}


class Reporting(Session):
    def balances(
        self, of: Literal["players", "tables", "jackpots"], **scope: Unpack[Scope]
    ) -> Report:
        """Flows over the period, and balances at its end."""
        return self._report(_BALANCES[one_of(of, list(_BALANCES))], scope)

    def findings(
        self,
        *,
        statuses: str | Sequence[str] = ("open", "resolved"),
        table: str | None = None,
        kind: str | None = None,
        player: str | None = None,
        hand: str | int | None = None,
        **scope: Unpack[Scope],
    ) -> Report:
        """Broken rules, each with what was expected and what happened."""

        def draw(books: Books, period: Period) -> Report:
            found = select_findings(
                books, period, statuses=statuses, table=table, kind=kind, player=player, hand=hand
            )
            return findings_report(found, period)

        return self._report(draw, scope)

    def reconcile(self, day: Day, *, as_of: Moment | None = None) -> Reconciliation:
        """One gaming day's books against its counts."""
        with self._books(as_of) as books:
            return reconcile(books, parse_day(day))

    def days(self, *, only_open: bool = False, **scope: Unpack[Scope]) -> Report:
        """Which gaming days are open, and what stands between each and its close."""
        return self._report(partial(days_report, only_open=only_open), scope)

    def entries(
        self, *, table: str | None = None, kind: str | None = None, **scope: Unpack[Scope]
    ) -> Report:
        """Hands, slips, counts and adjustments, with their ids."""
        return self._report(partial(entries_report, table=table, kind=kind), scope)
