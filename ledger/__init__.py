"""pitledger's Python API. These names are all of it; every other module is private."""

from domain.problems import Damaged, LedgerError, Problem, Refused, Unavailable
from ledger.api import Ledger
from ledger.audit.results import HandStory, LogState, Receipt, Verification
from ledger.nightly.results import Night, NightDay, NightFile
from ledger.results import ImportResult, Outcome
from ledger.simulation.result import Simulation
from projections.reconciliation import Reconciliation
from projections.report import Column, Report

__all__ = [
    "Column",
    "Damaged",
    "HandStory",
    "ImportResult",
    "Ledger",
    "LedgerError",
    "LogState",
    "Night",
    "NightDay",
    "NightFile",
    "Outcome",
    "Problem",
    "Receipt",
    "Reconciliation",
    "Refused",
    "Report",
    "Simulation",
    "Unavailable",
    "Verification",
]
