"""The period's findings, the most serious of them with their hands."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from decimal import Decimal
from functools import cache, partial
from typing import NamedTuple

from domain.calendar import Period
from domain.findings import FINDING_KINDS
from domain.money import dollars, dollars_or_text
from projections.books import Books
from projections.facts.revenue.signed import as_signed
from projections.models.findings import StoredFinding
from projections.report import Column, Report, tabulate
from projections.reports.entries.hand_story import HandStory
from projections.reports.entries.story import tell_hand
from projections.reports.review.findings import list_findings

MOST_FINDINGS_LISTED = 1_000


class ToldFinding(NamedTuple):
    finding: StoredFinding
    dealer: str | None
    expected: Decimal | str
    actual: Decimal | str
    cost: Decimal | None
    since_close: str | None
    story: HandStory
    rank: int  # from 0: open ones first, then by the money at stake


@dataclass(frozen=True, slots=True)
class FindingsSection:
    total: int
    open: int
    by_kind: Report
    listed: Sequence[ToldFinding]  # in play order

    def first(self, count: int) -> list[ToldFinding]:
        """The most serious `count` of them, still in play order."""
        return [listed for listed in self.listed if listed.rank < count]


def draw_findings(books: Books, period: Period) -> FindingsSection:
    signed = list_findings(books, period)
    found = [listed.finding for listed in signed]
    worst = sorted(found, key=_weight, reverse=True)[:MOST_FINDINGS_LISTED]
    ranks = {finding.id: rank for rank, finding in enumerate(worst)}
    with as_signed(books, period) as at_close:
        closed_at = at_close.position
    story = cache(partial(tell_hand, books))
    listed = [
        ToldFinding(
            finding,
            dealer,
            dollars_or_text(finding.expected),
            dollars_or_text(finding.actual),
            None if finding.cost is None else dollars(finding.cost),
            since_close,
            # Its hand is shown as it was signed too, even if it has been replaced since.
            story(finding.entry, closed_at if status_at_close else books.position),
            ranks[finding.id],
        )
        for finding, dealer, status_at_close, since_close in signed
        if finding.id in ranks
    ]
    still_open = sum(finding.status == "open" for finding in found)
    return FindingsSection(len(found), still_open, _by_kind(found), listed)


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
