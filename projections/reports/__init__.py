"""The reports. To add one, write its module and list it here.

A report is a function of the books and a period. Its keyword arguments are its options, and its
docstring is its help. Its module is loaded only when it is drawn, which keeps start-up fast.
"""

from collections.abc import Callable, Iterable
from dataclasses import replace
from functools import partial
from pkgutil import resolve_name
from typing import Any, Literal, NamedTuple, get_args

from domain.calendar import Period
from domain.problems import refusal, suggestion
from domain.registry import Registry
from domain.steps import Parameter
from projections.books import Books
from projections.models.bank import has_statements
from projections.models.markers import has_markers
from projections.models.queries.cages import has_checks, has_slips
from projections.report import Option, Report, TableOption

_BOOKS, _REVIEW = "The books", "For review"


class ReportType(NamedTuple):
    name: str
    where: str  # module:function; a module of this package starts with a dot
    section: str | None = _BOOKS  # its heading in the help; None if it has no command
    nightly: Literal["book", "worklist"] | None = None  # whether each day's folder gets it, as what
    example: Parameter = Parameter("month", "2026-03")  # for its help
    by_table: bool = False  # whether a `table` option picks its rows out by their table column
    applies: Callable[[Books], bool] = lambda _: True  # whether a ledger has any use for it

    def drawing(self, **options: Any) -> Callable[[Books, Period], Report]:
        table = options.pop("table", None) if self.by_table else None
        return only_table(partial(self.draw, **options), table)

    @property
    def draw(self) -> Callable[..., Report]:
        where = __name__ + self.where if self.where.startswith(".") else self.where
        draw: Callable[..., Report] = resolve_name(where)
        return draw

    @property
    def options(self) -> dict[str, Option]:
        annotated = (
            ({"table": TableOption} if self.by_table else {}) | self.draw.__annotations__
        ).items()
        notes = ((name, note) for name, hint in annotated for note in get_args(hint))
        return {name: note for name, note in notes if isinstance(note, Option)}


def _has(*slips: str) -> Callable[[Books], bool]:
    return lambda books: has_slips(books.db, *slips)


REPORTS = Registry(
    ReportType("master", ".takings.master:master_report", nightly="book"),
    ReportType("revenue", ".takings.revenue:revenue_report", nightly="book"),
    ReportType("tax", ".takings.tax:tax_report"),
    ReportType("jackpots", ".accounts.jackpots:roll_forward", nightly="book", by_table=True),
    ReportType(
        "cage",
        ".cage.holdings:cage_report",
        nightly="book",
        applies=lambda books: bool(books.house.cages),
    ),
    ReportType(
        "markers",
        ".cage.markers:markers_report",
        nightly="book",
        example=Parameter("last", "2026-03-31"),
        applies=lambda books: has_markers(books.db),
    ),
    ReportType(
        "front-money",
        ".cage.owed:front_money_report",
        nightly="book",
        applies=_has("front-money", "front-money-out", "opening-front-money"),
    ),
    ReportType(
        "tournaments",
        ".cage.owed:tournaments_report",
        nightly="book",
        applies=_has("tournament-entry", "tournament-fee", "tournament-prize"),
    ),
    ReportType("tips", ".cage.owed:tips_report", nightly="book", applies=_has("tips-paid")),
    ReportType(
        "chips",
        ".cage.owed:chips_report",
        nightly="book",
        applies=lambda books: bool(books.house.cages),
    ),
    ReportType("bank", ".cage.bank:bank_report", applies=lambda books: has_statements(books.db)),
    ReportType("statement", ".accounts.statement:statement", example=Parameter("player", "P5")),
    ReportType("trial-balance", ".accounts.trial_balance:trial_balance", nightly="book"),
    ReportType("journal", ".accounts.journal:journal", None),
    ReportType(
        "exceptions", ".review.exceptions:exceptions_report", _REVIEW, "book", by_table=True
    ),
    ReportType("cash", ".cage.cash:cash_report", _REVIEW, "worklist"),
    ReportType(
        "instruments",
        ".cage.instruments:instruments_report",
        _REVIEW,
        "worklist",
        applies=lambda books: has_checks(books.db),
    ),
    ReportType("w2g", ".cage.payouts:w2g_report", _REVIEW, "worklist", by_table=True),
    ReportType(
        "jackpot-payouts",
        ".cage.payouts:jackpot_payouts_report",
        _REVIEW,
        "worklist",
        by_table=True,
    ),
    ReportType("dealers", ".dealers.dealers:dealers_report", _REVIEW),
    ReportType("cashiers", ".dealers.cashiers:cashiers_report", _REVIEW),
    ReportType("patterns", ".review.patterns:patterns_report", _REVIEW),
)


def report_named(name: str, options: Iterable[str]) -> ReportType:
    if name not in REPORTS:
        cause = f"there is no report '{name}'{suggestion(name, REPORTS)}"
        raise refusal(cause, f"Use one of: {', '.join(REPORTS)}.")
    if unused := set(options) - REPORTS[name].options.keys():
        raise refusal(f"the {name} report takes no {min(unused)}", "Leave it out.")
    return REPORTS[name]


def only_table(
    draw: Callable[[Books, Period], Report], table: str | None
) -> Callable[[Books, Period], Report]:
    def drawn(books: Books, period: Period) -> Report:
        name, report = books.house.place_name(table or ""), draw(books, period)
        rows = [row for row in report if name in (row.get("table"), row.get("fund"))]
        return replace(report, rows=rows)

    return draw if table is None else drawn
