"""The period's findings, the weightiest of them with their hands."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from decimal import Decimal
from typing import NamedTuple

from domain.calendar import Period
from domain.findings import FINDING_KINDS
from domain.money import dollars_or_text
from projections.books import Books
from projections.hand_story import HandStory
from projections.models.findings import StoredFinding
from projections.report import Column, Report, tabulate
from projections.reports.findings import list_findings
from projections.reports.story import tell_hand

MOST_FINDINGS_LISTED = 1_000


class Listed(NamedTuple):
    finding: StoredFinding
    expected: Decimal | str
    actual: Decimal | str
    story: HandStory
    rank: int  # from 0: open ones first, then by the money at stake
    since_close: str | None


@dataclass(frozen=True, slots=True)
class Findings:
    total: int
    open: int
    by_kind: Report
    listed: Sequence[Listed]  # in play order

    def first(self, count: int) -> list[Listed]:
        """The weightiest so many, still in play order."""
        return [listed for listed in self.listed if listed.rank < count]


def draw_findings(books: Books, period: Period) -> Findings:
    signed = list_findings(books, period)
    found = [listed.finding for listed in signed]
    since_close = {listed.finding.id: listed.since_close for listed in signed}
    weightiest = sorted(found, key=_weight, reverse=True)[:MOST_FINDINGS_LISTED]
    ranks = {finding.id: rank for rank, finding in enumerate(weightiest)}
    entries = dict.fromkeys(finding.entry for finding in weightiest)
    stories = {entry: tell_hand(books.history, entry, books.position) for entry in entries}
    listed = [
        Listed(
            finding,
            dollars_or_text(finding.expected),
            dollars_or_text(finding.actual),
            stories[finding.entry],
            ranks[finding.id],
            since_close[finding.id],
        )
        for finding in found
        if finding.id in ranks
    ]
    return Findings(
        len(found), sum(finding.status == "open" for finding in found), _by_kind(found), listed
    )


def _weight(finding: StoredFinding) -> tuple[bool, int]:
    expected, actual = finding.expected, finding.actual
    is_money = isinstance(expected, int) and isinstance(actual, int)
    return finding.status == "open", abs(int(actual) - int(expected)) if is_money else 0


def _by_kind(found: Sequence[StoredFinding]) -> Report:
    counts = Counter((finding.kind, finding.status) for finding in found)
    rows = ((kind, counts[kind, "open"], counts[kind, "resolved"]) for kind in FINDING_KINDS)
    columns = (
        Column("kind"),
        *(Column(status, "count", totalled=True) for status in ("open", "resolved")),
    )
    return tabulate("Findings by kind", columns, (row for row in rows if any(row[1:])))
