"""The reports by name. A report's module is imported only when it is drawn."""

from collections.abc import Callable, Mapping
from importlib import import_module
from typing import Literal, NamedTuple

from domain.problems import refusal, suggestion
from projections.report import Report

ReportName = Literal[
    "master",
    "revenue",
    "jackpots",
    "statement",
    "trial-balance",
    "journal",
    "exceptions",
    "cash",
    "w2g",
    "jackpot-payouts",
]


class Listed(NamedTuple):
    module: str
    function: str
    options: tuple[str, ...] = ()
    reads_history: bool = False  # whether it needs single entries' bookings from the log

    def load(self) -> Callable[..., Report]:
        module = import_module(f"projections.reports.{self.module}")
        draw: Callable[..., Report] = getattr(module, self.function)
        return draw


_REPORTS = {
    "master": Listed("master", "master_report"),
    "revenue": Listed("revenue", "revenue_report", ("per",)),
    "jackpots": Listed("roll_forward", "roll_forward", reads_history=True),
    "statement": Listed("statement", "statement", ("player", "table", "jackpot")),
    "trial-balance": Listed("trial_balance", "trial_balance"),
    "journal": Listed("journal", "journal"),
    "exceptions": Listed("exceptions", "exceptions_report", reads_history=True),
    "cash": Listed("cash", "cash_report"),
    "w2g": Listed("payouts", "w2g_report", reads_history=True),
    "jackpot-payouts": Listed("payouts", "jackpot_payouts_report", reads_history=True),
}


def report_named(name: str, options: Mapping[str, object]) -> Listed:
    if name not in _REPORTS:
        cause = f"there is no report '{name}'{suggestion(name, _REPORTS)}"
        raise refusal(cause, f"Use one of: {', '.join(_REPORTS)}.")
    if unused := options.keys() - _REPORTS[name].options:
        raise refusal(f"the {name} report takes no {min(unused)}", "Leave it out.")
    return _REPORTS[name]
