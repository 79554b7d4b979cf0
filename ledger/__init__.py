"""pitledger's Python API. These names are all of it; every other module is private."""

from domain.problems import Damaged, LedgerError, Problem, Refused, Unavailable
from ledger.api import Ledger
from ledger.results import ImportResult, Outcome
from projections.reconciliation import Reconciliation
from projections.report import Report

__all__ = [
    "Damaged",
    "ImportResult",
    "Ledger",
    "LedgerError",
    "Outcome",
    "Problem",
    "Reconciliation",
    "Refused",
    "Report",
    "Unavailable",
]
