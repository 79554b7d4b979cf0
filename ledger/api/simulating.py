"""Simulated play, and what a table's rules are worth."""

from pathlib import Path
from typing import Literal

from domain.problems import refusal
from ledger.api.session import Day, FilePath, Session
from ledger.simulation.result import Simulation
from projections.report import Column, Report, tabulate


class Simulating(Session):
    def simulate(
        self,
        output: FilePath,
        *,
        hands: int,
        seed: int = 0,
        start: Day | None = None,
        days: int | None = None,
        style: Literal["full", "cards", "money"] = "full",
        counts: FilePath | None = None,
        mistakes: float = 0,
        variances: float = 0,
        collusion: float = 0,
        planted: FilePath | None = None,
    ) -> Simulation:
        """Write a play log that goes on from where the ledger stands. Nothing is booked.

        The rates are chances: of a mistake in a hand, of a variance in a table's daily count, and
        of one dealer overpaying one player in a hand that they share.
        """
        from ledger.simulation.floor import run_floor
        from ledger.simulation.plan import Request, plan_for
        from ledger.simulation.sheets import open_sheets

        request = Request(hands, seed, start, days, style, mistakes, variances, collusion)
        if variances and counts is None:
            raise refusal("variances are planted in a count sheet", "Add --counts FILE.")
        with self._books() as books:
            plan = plan_for(books, request)
        extras = (None if path is None else Path(path) for path in (counts, planted))
        with open_sheets(plan, Path(output), *extras) as sheets:
            return run_floor(plan, sheets, self._progress)

    def odds(self, table: str) -> Report:
        """What a table's latest rules are worth to the house."""
        from domain.odds import worth_of

        with self._books() as books:
            found = books.house.table(table)
        worth = worth_of(found.name, found.game, found.latest_rules)
        columns = [Column("table"), *(Column(it.name, it.kind) for it in worth.rows[0])]
        rows = ([found.name, *(figure.value for figure in row)] for row in worth.rows)
        return tabulate(f"Odds, {found.name}", columns, rows, worth.notes)
