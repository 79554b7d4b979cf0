"""The reports. To add one, write its module and list it here.

A report is a function of the books and a period. Its keyword arguments are its options, and its
docstring is its help. Its module is loaded only when it is drawn, which keeps start-up fast.
"""

from collections.abc import Callable, Iterable
from pkgutil import resolve_name
from typing import Literal, NamedTuple, get_args

from domain.problems import refusal, suggestion
from domain.registry import Registry
from projections.books import Books
from projections.models.markers import has_markers
from projections.report import Option, Report

_BOOKS, _REVIEW = "The books", "For review"


class ReportType(NamedTuple):
    name: str
    where: str  # module:function; the module is in this package unless it has a dot
    section: str | None = _BOOKS  # its heading in the help; None if it has no command
    nightly: Literal["book", "worklist"] | None = None  # whether each day's folder gets it, as what
    example: str = "--month 2026-03"  # of its options, in the help
    applies: Callable[[Books], bool] = lambda _: True  # whether a ledger has any use for it

    @property
    def draw(self) -> Callable[..., Report]:
        where = self.where if "." in self.where else f"{__name__}.{self.where}"
        draw: Callable[..., Report] = resolve_name(where)
        return draw

    @property
    def options(self) -> dict[str, Option]:
        annotated = self.draw.__annotations__.items()
        notes = ((name, note) for name, hint in annotated for note in get_args(hint))
        return {name: note for name, note in notes if isinstance(note, Option)}


REPORTS = Registry(
    ReportType("master", "master:master_report", nightly="book"),
    ReportType("revenue", "revenue:revenue_report", nightly="book"),
    ReportType("tax", "tax:tax_report"),
    ReportType("jackpots", "roll_forward:roll_forward", nightly="book"),
    ReportType(
        "cage",
        "cage:cage_report",
        nightly="book",
        applies=lambda books: bool(books.house.casino.cage),
    ),
    ReportType(
        "markers",
        "markers:markers_report",
        nightly="book",
        example="--to 2026-03-31",
        applies=has_markers,
    ),
    ReportType("statement", "statement:statement", example="--player P5"),
    ReportType("trial-balance", "trial_balance:trial_balance", nightly="book"),
    ReportType("journal", "journal:journal", None),
    ReportType("exceptions", "exceptions:exceptions_report", _REVIEW, "book"),
    ReportType("cash", "cash:cash_report", _REVIEW, "worklist"),
    ReportType("w2g", "payouts:w2g_report", _REVIEW, "worklist"),
    ReportType("jackpot-payouts", "payouts:jackpot_payouts_report", _REVIEW, "worklist"),
    ReportType("dealers", "dealers:dealers_report", _REVIEW),
)


def report_named(name: str, options: Iterable[str]) -> ReportType:
    if name not in REPORTS:
        cause = f"there is no report '{name}'{suggestion(name, REPORTS)}"
        raise refusal(cause, f"Use one of: {', '.join(REPORTS)}.")
    if unused := set(options) - REPORTS[name].options.keys():
        raise refusal(f"the {name} report takes no {min(unused)}", "Leave it out.")
    return REPORTS[name]
