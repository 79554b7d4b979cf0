"""The log itself, one hand's story, and what changed between two moments."""

from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from typing import TYPE_CHECKING, Unpack

from domain.calendar import Period
from domain.problems import refusal
from ledger.api.session import Day, Moment, Scope, Session, hand_entry, period_of
from ledger.audit.results import HandStory
from projections.books import Books
from projections.report import Report, Value

if TYPE_CHECKING:
    from ledger.log.log import Log


class History(Session):
    def events(
        self,
        *,
        table: str | None = None,
        player: str | None = None,
        hand: str | int | None = None,
        types: str | Iterable[str] = (),
        **scope: Unpack[Scope],
    ) -> Iterator[Mapping[str, Value]]:
        """The log in order, a flat row an event, read as it is iterated.

        It ends where the log did at the call. Other calls may be made on the way.
        """
        from ledger.audit.listing import Selection, list_events

        names = [types] if isinstance(types, str) else list(types)
        label = None if hand is None else str(hand)
        selection = Selection(period_of(scope), table, label, player, names)
        with self._history(scope.get("as_of")) as (_, books, until):
            return list_events(self._db, books, selection, until)

    def hand(
        self, table: str, hand: str | int, day: Day, *, as_of: Moment | None = None
    ) -> HandStory:
        """One hand: its play, its ruling, its postings and all that has happened to it since."""
        from ledger.audit.story import tell_hand

        with self._history(as_of) as (log, books, until):
            entry = hand_entry(books, table, hand, day)
            return tell_hand(log, entry, until)

    def changes(
        self,
        since: Moment,
        until: Moment | None = None,
        *,
        day: Day | None = None,
        first: Day | None = None,
        last: Day | None = None,
    ) -> Report:
        """The period's figures that differ between two moments, with the bookings responsible."""
        from ledger.log.log import bookings_in
        from projections.changes import changes_report, figures_of

        period = Period.of(day, first, last)
        with self._history(until) as (log, today, end):
            start = self._position_at(since, log.head, today)
            if start > end:
                cause = f"--since is at position {start}, after --until at {end}"
                raise refusal(cause, "Swap them.")
            figures = []
            for position in (start, end):
                with self._books_through(position, log.head, today) as books:
                    figures.append(figures_of(books, period))
            between = bookings_in(log.pages(start, end))
            return changes_report(figures[0], figures[1], between, period)

    @contextmanager
    def _history(self, as_of: Moment | None) -> "Iterator[tuple[Log, Books, int]]":
        """The log, today's books, and the position of a moment, which needs no replay."""
        from ledger.log.log import Log

        with self._db.reading() as head, self._books_at(head, None) as books:
            log = Log(self._db, head)
            yield log, books, self._position_at(as_of, head, books)
