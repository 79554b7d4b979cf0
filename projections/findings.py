"""Findings, by hand and by period."""

from collections.abc import Sequence
from typing import NamedTuple

from domain.calendar import Period
from domain.ids import id_key, label_key
from domain.money import dollars_or_text
from domain.problems import one_of
from projections.books import Books
from projections.database import Database, marks
from projections.report import Column, Report, tabulate

KINDS = (
    *("wrong-ante", "wrong-fee", "wrong-jackpot-bet", "wrong-bet", "wrong-card-price"),
    *("wrong-payout", "wrong-jackpot-payout", "wrong-dealer-draw", "impossible-cards"),
    *("player-count", "out-of-order", "hand-gap"),
)
STATUSES = ("open", "resolved", "withdrawn")
_IN_PERIOD = "(day BETWEEN ? AND ? OR posting_day BETWEEN ? AND ?)"


class StoredFinding(NamedTuple):
    id: str
    entry: str
    day: str
    table: str
    hand: str
    kind: str
    player: str | None
    expected: int | str  # cents, or text
    actual: int | str
    detail: str
    status: str
    resolved_by: str | None
    reason: str | None


def findings_where(db: Database, condition: str, *parameters: object) -> list[StoredFinding]:
    rows = db.rows(
        "SELECT id, entry, day, table_name, hand, kind, player, expected_cents, actual_cents,"
        " expected_text, actual_text, detail, status, resolved_by, reason"
        f" FROM findings WHERE {condition} ORDER BY day, table_name, play_order, kind,"
        " COALESCE(player, ''), detail, id",
        *parameters,
    )
    return [
        StoredFinding._make(row[:7] + (row[9:11] if row[7] is None else row[7:9]) + row[11:])
        for row in rows
    ]


def findings_of(db: Database, entry: str) -> list[StoredFinding]:
    return findings_where(db, "entry = ?", entry)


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
    kind = kind and one_of(kind, KINDS)
    days = (period.first, period.last) * 2
    found = findings_where(
        books.db, f"{_IN_PERIOD} AND status IN ({marks(statuses)})", *days, *statuses
    )
    table_name = table and books.house.table(table).name
    return [
        finding
        for finding in found
        if (table is None or finding.table == table_name)
        and (kind is None or finding.kind == kind)
        and (player is None or id_key(finding.player or "") == id_key(player))
        and (hand is None or label_key(finding.hand) == label_key(str(hand)))
    ]


def count_open_findings(db: Database, day: str) -> int:
    statement = f"SELECT COUNT(*) FROM findings WHERE {_IN_PERIOD} AND status = 'open'"
    return int(db.value(statement, day, day, day, day))


def findings_report(found: Sequence[StoredFinding], period: Period) -> Report:
    columns = (
        *(Column("id"), Column("day", "day")),
        *map(Column, ("table", "hand", "kind", "player", "expected", "actual", "status")),
        *(Column(name, minor=True) for name in ("detail", "resolved_by", "reason", "entry")),
    )
    rows = (
        (
            *(it.id, it.day, it.table, it.hand, it.kind, it.player),
            *(dollars_or_text(it.expected), dollars_or_text(it.actual), it.status),
            *(it.detail, it.resolved_by, it.reason, it.entry),
        )
        for it in found
    )
    return tabulate(f"Findings, {period}", columns, rows)
