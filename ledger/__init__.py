"""pitledger's Python API. These names and `ledger.frontend` are all of it."""

from typing import TYPE_CHECKING

from domain.problems import Damaged, LedgerError, Problem, Refused, Stale, Unavailable
from ledger.formats.reports import report_bytes
from ledger.late_names import classes_from
from ledger.ledger import Ledger
from ledger.log.logged_event import LoggedEvent
from projections.report import Column, Report

if TYPE_CHECKING:
    from ledger.audit.results import LogState, Receipt, Recovery, Verification
    from ledger.formats.page import page_bytes
    from ledger.nightly.results import Night, NightDay, NightFile
    from ledger.reports.export import Export
    from ledger.results import (
        FilePreview,
        ImportResult,
        Outcome,
        Preview,
        Proposal,
        StatementResult,
    )
    from ledger.simulation.result import Simulation
    from ledger.warehouse.exporting import Exported
    from ledger.warehouse.group import Group
    from projections.reports.days.reconciliation import Reconciliation
    from projections.reports.entries.hand_story import HandStory
else:
    __getattr__ = classes_from(
        "ledger.results",
        "ledger.audit.results",
        "ledger.nightly.results",
        "ledger.simulation.result",
        "projections.reports.entries.hand_story",
        Export="ledger.reports.export",
        Exported="ledger.warehouse.exporting",
        Group="ledger.warehouse.group",
        Reconciliation="projections.reports.days.reconciliation",
        page_bytes="ledger.formats.page",
    )

__all__ = [
    "Column",
    "Damaged",
    "Export",
    "Exported",
    "FilePreview",
    "Group",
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
    "Proposal",
    "Receipt",
    "Reconciliation",
    "Recovery",
    "Refused",
    "Report",
    "Simulation",
    "Stale",
    "StatementResult",
    "Unavailable",
    "Verification",
    "page_bytes",
    "report_bytes",
]
