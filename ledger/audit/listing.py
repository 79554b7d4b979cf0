"""Listing the log. The register says which bookings to read, so a filter need not scan them all."""

from array import array
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain

from domain import events as ev
from domain.accounts import PLAYER, player_account
from domain.calendar import Period
from domain.ids import ANONYMOUS, DEALER, id_key, is_anonymous, label_key
from domain.problems import refusal, suggestion
from domain.rows import ACTION_OF_EVENT
from ledger.audit.event_rows import Wanted, event_rows
from ledger.audit.spans import Span, notified_rows, require_span, spans_of
from ledger.log.application import StoredRow
from ledger.log.connection import Connection
from ledger.log.log import PAGE_EVENTS, Log, bookings_in
from projections.books import Books
from projections.database import Record
from projections.register import spellings
from projections.report import Value

_TYPES = {kind.__name__.casefold(): kind for kind in ev.EVENT_TYPES}


@dataclass(frozen=True, slots=True)
class Selection:
    period: Period
    table: str | None
    hand: str | None
    player: str | None
    types: Sequence[str]


def list_events(
    db: Connection, books: Books, selection: Selection, until: int
) -> Iterator[dict[str, Value]]:
    """Call it inside a transaction, and iterate outside: each page is then read in its own.

    The log only grows, so the pages still make one snapshot, and a slow reader holds nothing up.
    """
    wanted = _wanted(selection)
    chosen = _chosen_bookings(books, selection, until)
    if chosen is None:
        starts = range(1, until + 1, PAGE_EVENTS)
        pages = _bulk_pages(db, ((it, min(it + PAGE_EVENTS - 1, until)) for it in starts))
    else:
        ends = array("q", chain.from_iterable(spans_of(chosen)))
        pages = _notified_pages(db, zip(ends[::2], ends[1::2], strict=True))
    rows = (row for booking in bookings_in(pages) for row in event_rows(booking, wanted))
    if selection.table is None:
        return rows
    name = books.house.table(selection.table).name
    return (row for row in rows if row["table"] == name)  # a close holds other tables' too


def _bulk_pages(db: Connection, spans: Iterable[Span]) -> Iterator[list[StoredRow]]:
    for first, last in spans:
        with db.reading() as head:
            rows = Log(db, head).application.recorder.select_rows(first - 1, last, PAGE_EVENTS)
        require_span(rows, (first, last))
        yield rows


def _notified_pages(db: Connection, spans: Iterator[Span]) -> Iterator[list[StoredRow]]:
    while True:
        rows: list[StoredRow] = []
        with db.reading() as head:
            log = Log(db, head)
            while len(rows) < PAGE_EVENTS and (span := next(spans, None)):
                rows += notified_rows(log, span)
        if not rows:
            return
        yield rows


def _chosen_bookings(books: Books, selection: Selection, until: int) -> Iterator[Record] | None:
    """(position, size) of each booking that may hold a wanted event; None if any may."""
    conditions: dict[str, Sequence[object]] = {}
    period, hand = selection.period, selection.hand
    if period != Period():
        condition = (
            "position IN (SELECT position FROM bookings WHERE posting_day BETWEEN ? AND ?"
            " UNION SELECT bookings.position FROM entries JOIN bookings USING (entry)"
            " WHERE entries.day BETWEEN ? AND ?)"
        )
        conditions[condition] = (period.first, period.last) * 2
    if selection.table is not None:
        name = books.house.table(selection.table).name
        conditions["(table_name = ? OR kind = 'close')"] = (name,)
    if hand is not None:
        conditions["kind = 'hand'"] = ()
    if selection.player is not None and (player := id_key(selection.player)) != DEALER:
        # By entry, since a finding can be restated in a booking that moves no money.
        condition = (
            "entry IN (SELECT entry FROM postings JOIN bookings USING (position)"
            " WHERE account = ? AND postings.posting_day >= ?)"
        )
        account = player_account(spellings(books.db, [player]).get(player, player))
        conditions[condition] = (account, "" if period == Period() else _earliest(books, period))
    if not conditions:
        return None
    rows = books.db.stream(
        f"SELECT position, size, label FROM bookings WHERE {' AND '.join(conditions)}"
        " AND position + 0 <= ? ORDER BY position",
        *chain.from_iterable(conditions.values()),
        until,
    )
    return (row[:2] for row in rows if hand is None or label_key(row[2]) == label_key(hand))


def _earliest(books: Books, period: Period) -> str:
    """The earliest gaming day among what was posted in a period: late entries reach back."""
    statement = "SELECT MIN(day) FROM bookings WHERE posting_day BETWEEN ? AND ?"
    return min(books.db.value(statement, period.first, period.last) or period.first, period.first)


def _wanted(selection: Selection) -> Wanted | None:
    types = frozenset(chain.from_iterable(map(_types_named, selection.types)))
    player = None if selection.player is None else id_key(selection.player)

    def wanted(event: ev.Event) -> bool:
        if types and type(event) not in types:
            return False
        return player is None or any(_is(name, player) for name in _players_in(event))

    return wanted if types or player is not None else None


def _types_named(name: str) -> list[type[ev.Event]]:
    """An event type by its own name, or those of a play log's action."""
    if of_action := [kind for kind, action in ACTION_OF_EVENT.items() if action == id_key(name)]:
        return of_action
    key = name.strip().casefold().replace("-", "").replace("_", "")
    if key not in _TYPES:
        names = sorted(kind.__name__ for kind in ev.EVENT_TYPES)
        cause = f"there is no event type '{name}'{suggestion(name, names)}"
        raise refusal(cause, f"Use one of: {', '.join(names)}.")
    return [_TYPES[key]]


def _is(name: str, player: str) -> bool:
    return id_key(name) == player or (player == ANONYMOUS and is_anonymous(name))


def _players_in(event: ev.Event) -> Iterable[str]:
    fields = vars(event)
    if name := fields.get("player") or fields.get("winner"):
        return [name]
    if "source" in fields:
        accounts = (fields["source"], fields["target"])
        return [it.removeprefix(PLAYER) for it in accounts if it.startswith(PLAYER)]
    if "verdicts" in fields:
        return [verdict.player for verdict in fields["verdicts"]]
    return [DEALER] if type(event) is ev.DealerDrew else fields.get("players", ())
