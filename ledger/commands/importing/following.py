"""A table feed: whatever has arrived is committed before the feed waits for more."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from domain.entries.entries import Entry, first_line
from domain.house.house import House, Table
from domain.problems import LedgerError, Problem, Unavailable, refusal
from domain.signoff import Signoff
from ledger.commands.importing.intake import Intake
from ledger.commands.writing.writer import open_writer
from ledger.reading import Notices, Read, ReadOptions, Rejected, Rejects, follow
from ledger.results import ImportResult
from ledger.session import Session

_MOST_ENTRIES_A_COMMIT = 500
_TALLIES = (
    "hands",
    "events",
    "duplicates",
    "findings",
    "slips",
    "counts",
    "late",
    "late_variances",
    "restated",
)
_Failure = tuple[Entry | Rejected, list[Problem]]


@dataclass(frozen=True, slots=True)
class Listener:
    """The caller's side of a running feed."""

    stop: Callable[[], bool]
    notify: Callable[[str], None]
    set_aside: Callable[[Sequence[Problem]], None]


class Follower:
    """Keeps no place in the feed. It starts from the top, and the ledger skips what it has."""

    def __init__(
        self,
        session: Session,
        options: ReadOptions,
        signoff: Signoff,
        rejects: Rejects | None,
        to: Listener,
    ) -> None:
        self._session = session
        self._options = options
        self._signoff = signoff
        self._rejects = rejects
        self._listener = to
        # At a writer, so that one who may not write is refused before a pipe's rows are used up.
        with open_writer(session) as writer:
            self._tables = _CurrentTables(session, writer.house.tables)
            self._house = House(writer.house.casino_on(writer.today), self._tables)
        self._arrived: list[Read] = []
        self._has_just_read = False
        self._failure: LedgerError | None = None
        self._notices = Notices()
        self._notices_told = 0
        self._result = ImportResult()

    def run(self, path: Path) -> ImportResult:
        try:
            for entry in follow(
                path, self._house, self._options, self._between_reads, self._notices
            ):
                self._arrived.append(entry)
                self._has_just_read = True
        except LedgerError:
            self._commit()  # the hands before the place where the feed broke
            raise
        if self._failure:
            raise self._failure
        self._commit()
        with (
            self._session.db.reading()
        ):  # refuses if this is no longer the ledger that was booked into
            pass
        paths = self._rejects.paths if self._rejects else []
        return replace(self._result, rejects_files=[str(path) for path in paths])

    def _between_reads(self) -> bool:
        """Says whether to stop. The reader asks after each entry, and before taking more bytes.

        So a second question with no entry between means that it may now wait. A live feed commits
        a hand at a time, and one that is catching up commits a buffer at a time.
        """
        may_wait, self._has_just_read = not self._has_just_read, False
        if self._failure is None and (may_wait or len(self._arrived) >= _MOST_ENTRIES_A_COMMIT):
            self._tables.may_be_stale = True
            try:
                if not self._arrived:
                    self._session.db.rest()
                self._commit()
            except LedgerError as error:  # raised later: the reader would blame the file for it
                self._failure = error
        return self._failure is not None or self._listener.stop()

    def _commit(self) -> None:
        arrived, self._arrived = self._arrived, []
        hopeless = [item for item in arrived if isinstance(item, Rejected)]
        entries = [item for item in arrived if not isinstance(item, Rejected)]
        self._set_aside([(item, item.problems) for item in hopeless])
        if entries:
            try:
                self._book(entries)
            except Unavailable as error:
                raise Unavailable(*error.problems, _unbooked(entries)) from None
        for notice in self._notices[self._notices_told :]:
            self._listener.notify(notice)
        self._notices_told = len(self._notices)

    def _book(self, entries: Sequence[Entry]) -> None:
        with open_writer(self._session) as writer:
            self._require_same_clock(writer.house)
            intake = Intake(writer, signoff=self._signoff, misread_rows=self._options.misread_rows)
            self._set_aside(list(intake.take(entries)))  # before the commit, to lose no row
        booked = intake.result()
        for name in _TALLIES:
            setattr(self._result, name, getattr(self._result, name) + getattr(booked, name))
        for notice in booked.notices:
            self._notices.add(notice)

    def _set_aside(self, failures: Sequence[_Failure]) -> None:
        for entry, problems in failures:
            self._listener.set_aside(problems)
            if self._rejects:
                self._rejects.add(entry, problems)
            self._result.rejected += 1

    def _require_same_clock(self, house: House) -> None:
        was, now = self._house.casino, house.casino
        if (was.timezone, was.day_starts) != (now.timezone, now.day_starts):
            raise refusal(
                "the casino's timezone or day_starts changed while the feed was running",
                "Start the feed again.",
            )


class _CurrentTables(Mapping[str, Table]):
    """The house's tables, looked up afresh when a row names one that is not known."""

    def __init__(self, session: Session, tables: Mapping[str, Table]) -> None:
        self._session = session
        self._tables = tables
        self.may_be_stale = False  # so that a buffer full of a wrong name costs one query

    def __getitem__(self, folded: str) -> Table:
        if folded not in self._tables and self.may_be_stale:
            self.may_be_stale = False
            with self._session.books() as books:
                self._tables = books.house.tables
        return self._tables[folded]

    def __iter__(self) -> Iterator[str]:
        return iter(self._tables)

    def __len__(self) -> int:
        return len(self._tables)


def _unbooked(entries: Sequence[Entry]) -> Problem:
    return Problem(
        "the feed stopped, and entries from here on may not be booked",
        "Start it again. If it is a pipe, send its rows again: what is booked will be skipped.",
        entries[0].source.name,
        min(map(first_line, entries)),
    )
