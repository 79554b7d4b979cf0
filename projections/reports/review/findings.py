"""The findings of a period. A closed day keeps those that it was signed with."""

from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from domain import events as ev
from domain.booking import Booking, as_posted
from domain.calendar import FOREVER, Period
from domain.findings import FINDING_KINDS
from domain.ids import id_key, label_key
from domain.money import dollars_or_text
from domain.problems import one_of
from projections.books import Books
from projections.facts.review.named import check_dealer, player_named
from projections.models.findings import (
    IN_PERIOD,
    STATUSES,
    StoredFinding,
    findings_where,
    stored_finding,
)
from projections.models.queries.counts import end_of_close
from projections.models.queries.review import hands_with_findings
from projections.report import Column, Report, Value, money, tabulate

_USUAL_STATUSES = ("open", "resolved")


class ListedFinding(NamedTuple):
    finding: StoredFinding
    dealer: str | None
    at_close: str | None = None  # its status then, if it has changed since
    since_close: str | None = None  # what has happened to it, in words


def select_findings(books: Books, period: Period, **filters: Any) -> list[StoredFinding]:
    """As they now stand."""
    return [listed.finding for listed in list_findings(books, period, as_signed=False, **filters)]


def list_findings(
    books: Books,
    period: Period,
    *,
    as_signed: bool = True,
    statuses: str | Sequence[str] = _USUAL_STATUSES,
    table: str | None = None,
    kind: str | None = None,
    player: str | None = None,
    hand: str | int | None = None,
    dealer: str | None = None,
    min_cost: int | None = None,
) -> list[ListedFinding]:
    """A prior-period hand's findings belong to its own day and to the day that it was posted on.

    A period with no end takes in every correction, and so shows its findings as they now stand.
    """
    named = [statuses] if isinstance(statuses, str) else statuses
    wanted = {one_of(status, STATUSES) for status in named}
    kind = kind and one_of(kind, list(FINDING_KINDS))
    table_name = table and books.house.table(table).name
    if dealer is not None:
        check_dealer(books, dealer)
    player = None if player is None else player_named(books, player)
    as_signed &= period.last != FOREVER
    keeps_signed = as_signed and wanted.issuperset(_USUAL_STATUSES)
    return [
        listed
        for listed in _all_of(books, period, as_signed=as_signed)
        for finding in [listed.finding]
        if (finding.status in wanted or (keeps_signed and listed.at_close))
        and (table is None or finding.table_name == table_name)
        and (kind is None or finding.kind == kind)
        and (player is None or id_key(finding.player or "") == id_key(books.person(player)))
        and (hand is None or label_key(finding.hand) == label_key(str(hand)))
        and (dealer is None or id_key(listed.dealer or "") == id_key(dealer))
        and (min_cost is None or (finding.cost is not None and abs(finding.cost) >= min_cost))
    ]


def _all_of(books: Books, period: Period, *, as_signed: bool) -> Iterator[ListedFinding]:
    days = (period.first, period.last) * 2
    hands = hands_with_findings(books.db, period)
    for finding in findings_where(books.db, IN_PERIOD, *days):
        dealer, has_late_bookings = hands[finding.entry]
        listed = ListedFinding(finding, dealer)
        if has_late_bookings and (closed_at := end_of_close(books.db, finding.day)):
            history, shown = books.history(finding.entry), period if as_signed else Period()
            listed = _with_later_changes(listed, as_posted(history), closed_at, shown)
        # A gap is in the hands before this one, so it is not this dealer's.
        yield listed._replace(dealer=None) if finding.kind == "hand-gap" else listed


def _with_later_changes(
    listed: ListedFinding, history: Sequence[Booking], closed_at: int, period: Period
) -> ListedFinding:
    """With its figures as they stood at the period's end, and its present status."""
    now, figures, dealer, dealt_by = listed.finding, listed.finding, listed.dealer, None
    at_close = None
    changes: list[str] = []
    for booking in history:
        dealt_by = getattr(booking.heading, "dealer", dealt_by)
        day = booking.heading.posting_day
        for event in (event for event in booking.events if getattr(event, "id", None) == now.id):
            if isinstance(event, ev.FindingRaised):
                status = "open"
                again = f"restated on {day} ({event.detail})"
                change = again if at_close or changes else f"raised on {day}"
                if day <= period.last:
                    figures, dealer = stored_finding(event, booking), dealt_by
            else:
                status = "resolved" if isinstance(event, ev.FindingResolved) else "withdrawn"
                change = f"{status} on {day}"
            if booking.is_late and booking.position > closed_at:  # else its day was reopened
                changes.append(change)
            else:
                at_close = None if status == "withdrawn" else status
    if not changes:
        return listed
    shown = figures._replace(
        player=now.player, status=now.status, resolved_by=now.resolved_by, reason=now.reason
    )
    return ListedFinding(shown, dealer, at_close, "; ".join(changes))


def findings_report(found: Sequence[ListedFinding], period: Period) -> Report:
    columns = [Column("id"), Column("day", "day")]
    columns += map(Column, ("table", "hand", "kind", "player", "expected", "actual", "status"))
    columns += (Column(name, minor=True) for name in ("detail", "resolved_by", "reason", "entry"))
    columns += Column("dealer"), money("cost")
    columns += (Column(name, minor=True) for name in ("at_close", "since_close"))
    return tabulate(f"Findings, {period}", columns, map(_row, found))


def _row(listed: ListedFinding) -> Sequence[Value]:
    finding = listed.finding
    hand = finding.id, finding.day, finding.table_name, finding.hand, finding.kind, finding.player
    amounts = dollars_or_text(finding.expected), dollars_or_text(finding.actual)
    outcome = finding.status, finding.detail, finding.resolved_by, finding.reason, finding.entry
    later = listed.at_close, listed.since_close
    return (*hand, *amounts, *outcome, listed.dealer, finding.cost, *later)
