"""`resolve`: close findings, by their ids or by filters."""

from collections.abc import Sequence
from typing import Any

from domain.calendar import Period
from domain.rules.corrections.resolving import decide_resolution, findings_named
from domain.signoff import Signoff
from ledger.commands.writing.writer import Writer
from projections.facts.corrections import known_finding, known_findings
from projections.reports.review.findings import select_findings


def resolve_named(writer: Writer, signoff: Signoff, ids: Sequence[str]) -> tuple[str, str | None]:
    journal, names = writer.journal, list(dict.fromkeys(name.strip().upper() for name in ids))
    findings = findings_named(names, known_findings(writer.db, journal.log.history, names))
    return writer.book(decide_resolution(findings, journal.by, signoff), signoff)


def resolve_matching(
    writer: Writer, signoff: Signoff, first: str, last: str, **filters: Any
) -> tuple[str, str | None]:
    journal, stored = writer.journal, select_findings(writer.books, Period(first, last), **filters)
    findings = [known_finding(writer.db, journal.log.history, finding) for finding in stored]
    return writer.book(decide_resolution(findings, journal.by, signoff), signoff)
