"""pitledger's Python API. These names and `ledger.frontend` are all of it."""

from domain.problems import Damaged, LedgerError, Problem, Refused, Unavailable
from ledger.audit.results import LogState, Receipt, Verification
from ledger.ledger import Ledger
from ledger.log.logged_event import LoggedEvent
from ledger.nightly.results import Night, NightDay, NightFile
from ledger.results import FilePreview, ImportResult, Outcome, Preview
from ledger.simulation.result import Simulation
from projections.hand_story import HandStory
from projections.reconciliation import Reconciliation
from projections.report import Column, Report

__all__ = [
    "Column",
    "Damaged",
    "FilePreview",
    "HandStory",
    "ImportResult",
    "Ledger",
    "LedgerError",
    "LogState",
    "LoggedEvent",
    "Night",
    "NightDay",
    "NightFile",
    "Outcome",
    "Preview",
    "Problem",
    "Receipt",
    "Reconciliation",
    "Refused",
    "Report",
    "Simulation",
    "Unavailable",
    "Verification",
]
