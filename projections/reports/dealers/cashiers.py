"""The report on each cashier's over and short."""

from domain.calendar import Period
from domain.ids import id_key
from domain.rules.patterns.sightings import grouped
from projections.books import Books
from projections.facts.counts.checks import day_checks
from projections.facts.patterns.shifts import ShiftRoster, counted_shifts
from projections.facts.revenue.signed import as_signed
from projections.models.days import days_with_entries
from projections.report import Column, Report, money, tabulate

_COLUMNS = (
    Column("cashier"),
    Column("counts", "count", totalled=True),
    Column("counts_over", "count", totalled=True),
    Column("counts_short", "count", totalled=True),
    money("over"),
    money("short"),
    money("over_short", label="over/short"),
)


def cashiers_report(books: Books, period: Period) -> Report:
    """Total the cages' over and short by cashier.

    A count belongs to whoever its sheet names under counted_by. Its cash, chips, checks and
    markers are added together first, since a wrong tender puts one over and another short.
    """
    with as_signed(books, period) as signed:
        checks = (
            (day, check)
            for day in days_with_entries(signed.db, period)
            for check in day_checks(signed, day)
            if signed.house.is_cage(check.table)
        )
        turns = ShiftRoster(signed).turns(counted_shifts(checks))
    by_cashier = grouped(turns, lambda turn: min(turn.people, default=""))
    rows = []
    for name in sorted(by_cashier, key=lambda name: (not name, id_key(name))):
        variances = [turn.clue.cents for turn in by_cashier[name]]
        overs = [cents for cents in variances if cents > 0]
        shorts = [-cents for cents in variances if cents < 0]
        counts = len(variances), len(overs), len(shorts)
        rows.append((name or None, *counts, sum(overs), sum(shorts), sum(variances)))
    notes = ["The row with no cashier holds the counts whose sheet names none."] * (
        "" in by_cashier
    )
    return tabulate(f"Cashiers, {period}", _COLUMNS, rows, notes)
