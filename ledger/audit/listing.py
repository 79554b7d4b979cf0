"""Listing the log. The register says which bookings to read, so a filter need not scan them all."""

from array import array
from collections.abc import Iterator
from itertools import chain, dropwhile
from typing import cast

from domain import events as ev
from domain.entries.actions import actions_by_event
from domain.ids import ANONYMOUS, id_key, is_anonymous
from domain.problems import refusal, suggestion
from domain.rules.review.disclosure import players_in
from domain.steps import parameter, words
from ledger.log.databases.connection import Connection
from ledger.log.log import PAGE_EVENTS, Log, StoredRow, bookings_in
from ledger.log.spans import Span, rows_in_span, spans_of
from projections.books import Books
from projections.facts.review.authors import Authors
from projections.facts.review.selection import Selection, chosen_bookings, first_heading, ids_named
from projections.report import Value
from projections.reports.entries.event_rows import Wanted, event_rows


def list_events(
    db: Connection, books: Books, selection: Selection, until: int
) -> Iterator[dict[str, Value]]:
    """Call it inside a transaction, and iterate outside: each page is then read in its own.

    The log only grows, so the pages still make one snapshot, and a slow reader holds nothing up.
    """
    wanted = _wanted(books, selection)
    if selection.after < 0:
        raise refusal(
            words(parameter("after"), f" cannot be {selection.after}"),
            "Give a position, or 0 for them all.",
        )
    if selection.after >= until:
        return iter(())
    chosen = chosen_bookings(books, selection, until)
    if chosen is None:
        starts = range(first_heading(books, selection), until + 1, PAGE_EVENTS)
        pages = _pages(db, ((first, min(first + PAGE_EVENTS - 1, until)) for first in starts))
    else:
        ends = array("q", chain.from_iterable(spans_of(chosen)))
        pages = _pages(db, zip(ends[::2], ends[1::2], strict=True))
    authors = Authors(books.db).load()
    rows: Iterator[dict[str, Value]] = (
        row | {"login": made.login, "approval": made.approval}
        for booking in bookings_in(pages)
        for made in [authors.of(booking)]
        for row in event_rows(booking, wanted)
    )
    if selection.after:
        rows = dropwhile(lambda row: cast(int, row["position"]) <= selection.after, rows)
    if selection.table is None:
        return rows
    name = books.house.place_name(selection.table)
    return (row for row in rows if row["table"] == name)  # a close holds other tables' too


def _pages(db: Connection, spans: Iterator[Span]) -> Iterator[list[StoredRow]]:
    while True:
        rows: list[StoredRow] = []
        with db.reading() as head:
            log = Log(db, head)
            while len(rows) < PAGE_EVENTS and (span := next(spans, None)):
                rows += rows_in_span(log, span)
        if not rows:
            return
        yield rows


def _wanted(books: Books, selection: Selection) -> Wanted | None:
    types = frozenset(chain.from_iterable(map(_types_named, selection.types)))
    player = selection.player
    ids = set() if player is None else set(map(id_key, ids_named(books, player)))

    def wanted(event: ev.Event) -> bool:
        if types and type(event) not in types:
            return False
        return player is None or any(_is(name, ids) for name in players_in(event))

    return wanted if types or player is not None else None


def _types_named(name: str) -> list[type[ev.Event]]:
    """An event type by its own name, or those of a play log's action."""
    actions, types = actions_by_event().items(), ev.EVENT_TYPES.values()
    key = name.strip().casefold().replace("-", "").replace("_", "")
    found = [kind for kind, action in actions if action.name == id_key(name)]
    found = found or [kind for kind in types if kind.topic.casefold().startswith(f"{key}/")]
    if not found:
        names = sorted({kind.topic.partition("/")[0] for kind in types})
        cause = f"there is no event type '{name}'{suggestion(name, names)}"
        raise refusal(cause, f"Use one of: {', '.join(names)}.")
    return found


def _is(name: str, ids: set[str]) -> bool:
    return id_key(name) in ids or (ANONYMOUS in ids and is_anonymous(name))
