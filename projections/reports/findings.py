"""The findings of a period."""

from collections.abc import Sequence

from domain.calendar import Period
from domain.findings import FINDING_KINDS
from domain.ids import id_key, label_key
from domain.money import dollars_or_text
from domain.problems import one_of
from projections.books import Books
from projections.database import marks
from projections.models.findings import IN_PERIOD, STATUSES, StoredFinding, findings_where
from projections.report import Column, Report, Value, tabulate


def select_findings(
    books: Books,
    period: Period,
    *,
    statuses: str | Sequence[str] = ("open", "resolved"),
    table: str | None = None,
    kind: str | None = None,
    player: str | None = None,
    hand: str | int | None = None,
) -> list[StoredFinding]:
    """A prior-period hand's findings belong to its own day and to the day that it was posted on."""
    statuses = [
        one_of(it, STATUSES) for it in ([statuses] if isinstance(statuses, str) else statuses)
    ]
    kind = kind and one_of(kind, list(FINDING_KINDS))
    days = (period.first, period.last) * 2
    found = findings_where(
        books.db, f"{IN_PERIOD} AND status IN ({marks(statuses)})", *days, *statuses
    )
    table_name = table and books.house.table(table).name
    return [
        finding
        for finding in found
        if (table is None or finding.table_name == table_name)
        and (kind is None or finding.kind == kind)
        and (player is None or id_key(finding.player or "") == id_key(player))
        and (hand is None or label_key(finding.hand) == label_key(str(hand)))
    ]


def findings_report(found: Sequence[StoredFinding], period: Period) -> Report:
    columns = [Column("id"), Column("day", "day")]
    columns += map(Column, ("table", "hand", "kind", "player", "expected", "actual", "status"))
    columns += (Column(name, minor=True) for name in ("detail", "resolved_by", "reason", "entry"))
    return tabulate(f"Findings, {period}", columns, map(_row, found))


def _row(finding: StoredFinding) -> Sequence[Value]:
    hand = finding.id, finding.day, finding.table_name, finding.hand, finding.kind, finding.player
    amounts = dollars_or_text(finding.expected), dollars_or_text(finding.actual)
    outcome = finding.status, finding.detail, finding.resolved_by, finding.reason, finding.entry
    return hand + amounts + outcome
