"""One writer's transaction, with what must be kept in step as entries come and go."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cached_property

from domain.booking import Decision
from domain.money import dollars
from domain.signoff import Signoff
from ledger.commands.writing.cage import CreditWatch
from ledger.commands.writing.cage_postings import CagePostings
from ledger.commands.writing.gaps import Gaps
from ledger.commands.writing.jackpots import Jackpots
from ledger.commands.writing.journal import Journal
from ledger.commands.writing.late_counts import LateCounts
from ledger.commands.writing.takings import CountedTables
from ledger.results import ClosedDay, Outcome
from ledger.session import Session
from projections.books import Books, open_books

_MOST_ROUNDS = 1000  # each round settles at least one more count


class Writer:
    def __init__(self, journal: Journal) -> None:
        house = journal.house
        self.journal = journal
        self.db = journal.db
        self.house = house
        self._began_at = journal.log.position
        self.jackpots = Jackpots(journal)
        self.gaps = Gaps(journal)
        self.takings = CountedTables(journal, house, self.jackpots)
        self._late_counts = LateCounts(journal, self.takings)
        self._cage_postings = CagePostings(journal)
        self._credit = CreditWatch(journal)
        self.warnings: list[str] = []
        self.closed: list[ClosedDay] = []
        self.when_settled: list[Callable[[], None]] = []

    def settle(self) -> None:
        """Book what follows from the entries so far: restatements, takings and gap findings."""
        self.jackpots.finish()
        # What a count shows can change a later award, which can change what a later count shows.
        for _ in range(_MOST_ROUNDS):
            self.takings.finish()
            self._late_counts.finish()
            position, overdrawn = self.journal.log.position, self.jackpots.finish()
            if self.journal.log.position == position:
                break
        self.warnings += overdrawn
        self.gaps.finish()
        self._cage_postings.finish(lambda: self.books)
        self.warnings += self._credit.warnings(self.books)
        for step in self.when_settled:
            step()

    @cached_property
    def books(self) -> Books:
        """Good until the first append."""
        history = self.journal.log.history
        return open_books(self.db, self.db.dialect, self.house, self._began_at, history)

    @property
    def today(self) -> str:
        return self.house.casino.calendar.gaming_day(self.journal.now)

    @property
    def open_today(self) -> str:
        """Today, or the first open day if today is closed."""
        return max(self.today, self.journal.first_open_day)

    def book(self, decision: Decision, signoff: Signoff) -> tuple[str, str | None]:
        """Carry out what a rule has decided. Returns its summary and its entry."""
        for draft in decision.drafts:
            self.journal.book(draft, signoff)
        self.warnings += decision.warnings
        return decision.summary, decision.entry

    def outcome(self, summary: str, entry: str | None = None) -> Outcome:
        events, restated = self.journal.events_added, len(self.jackpots.restated)
        over_short = sum((day.over_short for day in self.closed), dollars(0))
        return Outcome(
            *(summary, entry, events, restated, tuple(self.warnings)),
            closed=tuple(self.closed),
            over_short=over_short if self.closed else None,
        )


@contextmanager
def open_writer(session: Session, *, keep: bool = True) -> Iterator[Writer]:
    """Begin a write. As the block ends, whatever follows from its entries is booked too."""
    with session.writing(keep=keep) as head:
        writer = Writer(Journal(session.db, head, session.by))
        yield writer
        writer.settle()
        writer.journal.finish()
