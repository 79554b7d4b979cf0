"""What a table's latest rules are worth, as a report."""

from domain.games.odds import worth_of
from domain.house.house import Table
from projections.report import Column, Report, tabulate


def odds_report(table: Table) -> Report:
    worth = worth_of(table.name, table.game, table.latest_rules)
    columns = [Column("table"), *(Column(figure.name, figure.kind) for figure in worth.rows[0])]
    rows = ([table.name, *(figure.value for figure in row)] for row in worth.rows)
    return tabulate(f"Odds, {table.name}", columns, rows, worth.notes)
