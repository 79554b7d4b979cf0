"""All that needs a person: the one list behind `status`, closing, the night's job and the page.

The modules here load facts and hand them to the rules in domain/rules/status. Each is imported only
when it is asked, so that other reports start no slower.
"""

from collections.abc import Iterable
from pkgutil import resolve_name

from domain.rules.status.kinds import rows_of_day, unanswered
from domain.rules.status.rows import StatusRow
from projections.models.acceptances import accepted_among
from projections.status.survey import Survey

# The kinds that need more than one day's counts, each with the function that gives its rows.
_LOADERS = {
    "finding": "entries:open_findings",
    "silent-table": "silence:silences",
    "unbooked-file": "left_out:unbooked_files",
    "late-entry": "entries:late_files",
    "late-variance": "counts:late_variances",
    "slip-gap": "entries:missing_slips",
    "worklist": "paperwork:unfiled",
    "bank-item": "bank:unmatched",
    "impossible-balance": "balances:impossible_balances",
    "pattern": "patterns:patterns",
    "stray-date": "entries:stray_dates",
    "control-change": "control_changes:loosened_controls",
    "request": "paperwork:requests",
    "key-recovery": "paperwork:recoveries",
}


def status_rows(survey: Survey) -> list[StatusRow]:
    """Every row that needs a person."""
    return _unanswered_rows(survey, _LOADERS)


def rows_of_open_days(survey: Survey) -> list[StatusRow]:
    """Only the findings and the checks on each day, which cost little however old the ledger is."""
    return _unanswered_rows(survey, ["finding"])


def _unanswered_rows(survey: Survey, kinds: Iterable[str]) -> list[StatusRow]:
    rows = [row for day in survey.open_days for row in rows_of_day(survey.open_day(day))]
    for kind in kinds:
        load = resolve_name(f"{__package__}.{_LOADERS[kind]}")
        rows += (row._replace(kind=kind) for row in load(survey))
    return unanswered(rows, accepted_among(survey.db, [row.id for row in rows]))
