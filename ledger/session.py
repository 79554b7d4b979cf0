"""What the parts of a Ledger share: the connection, the writer's name, and a view of the books."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import ExitStack, contextmanager, nullcontext
from dataclasses import replace
from datetime import UTC, date, datetime, timedelta
from functools import partial
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple, TypedDict

from domain.booking import Booking
from domain.calendar import FOREVER, Period, parse_day, utc_text
from domain.house.house import House
from domain.house.staff import STAFF, staff_before
from domain.problems import Damaged, LedgerError, Problem, refusal
from domain.steps import parameter, with_keys, words
from ledger.formats.command_line import with_commands
from ledger.log.databases.connection import Connection, Head
from ledger.log.databases.schema import FORMAT_VERSION, projected
from ledger.log.log import Log, bookings_in
from ledger.log.spans import rows_in_span, spans_of
from ledger.progress import Progress
from projections.books import Books, open_books
from projections.models import READ_MODELS, layout
from projections.models.house import load_house
from projections.models.queries.moments import position_at, restated_by, time_of
from projections.report import Report
from projections.store.database import Database, Record
from projections.store.past import Past
from projections.store.projector import totals_by_day_of
from projections.store.view import View

if TYPE_CHECKING:
    from ledger.files.keys import PrivateKey

FilePath = str | PathLike[str]
Day = str | date
Moment = int | str | datetime  # a log position, or a recording time
# Called as each correction is booked, with the writer, the request's id, a summary and the
# bookings.
Watch = Callable[[Any, str | None, str, Sequence[Booking]], None]
_POSITION = re.compile(r"[0-9]{1,18}|[0-9]{1,3}(,[0-9]{3}){1,5}")  # as typed, or as printed
_EVENTS_REPLAYED_UNNOTICED = 50_000


class Days(TypedDict, total=False):
    """Which gaming days a call covers."""

    day: Day | None
    first: Day | None
    last: Day | None
    month: str | None


class Scope(Days, total=False):
    """Those days, and the moment whose knowledge a report shows."""

    as_of: Moment | None


def period_of(scope: Days) -> Period:
    if unknown := scope.keys() - Scope.__annotations__.keys():
        raise TypeError(f"unexpected keyword argument {min(unknown)!r}")
    return Period.of(scope.get("day"), scope.get("first"), scope.get("last"), scope.get("month"))


def today_of(books: Books, as_of: Moment | None = None) -> str:
    """Today's gaming day. For a past moment, the day on which its last booking was recorded."""
    is_now = as_of is None or str(as_of).strip().lower() == "now"
    recorded_at = None if is_now else time_of(books.db, books.position)
    moment = datetime.fromisoformat(recorded_at) if recorded_at else datetime.now(UTC)
    return books.house.casino.calendar.gaming_day(moment)


class Session(NamedTuple):
    db: Connection
    by: str
    notify: Callable[[str], None]
    progress: Progress
    replays: bool = False  # whether reports come from the events alone
    sign_with: "Path | PrivateKey | None" = None  # a key's file, or the key itself
    passphrase: Callable[[Path], str | None] = lambda _: None
    inside: Head | None = None  # set if a write is already open, which further calls then join
    watch: Watch | None = None

    def private_key(self, path: Path) -> "PrivateKey":
        from ledger.files.keys import read_private_key

        return read_private_key(path, self.passphrase)

    def signing_key(self) -> "PrivateKey":
        if self.sign_with is None:
            cause = words(parameter("sign_with"), " is missing")
            raise refusal(cause, "Give it your own key file, such as lee.key.")
        key = self.sign_with
        return self.private_key(key) if isinstance(key, Path) else key

    @contextmanager
    def writing(self, *, creating: bool = False, keep: bool = True) -> Iterator[Head]:
        """The one writer's transaction. An earlier release's ledger is upgraded as part of it."""
        if self.inside:
            yield self.inside
            return
        with self.db.writing(creating=creating, keep=keep) as head:
            if not self._is_current(head):
                from ledger.replay import rebuild

                if head.position > _EVENTS_REPLAYED_UNNOTICED:
                    self.notify(f"upgrading the ledger, which replays its {head.position:,} events")
                head = rebuild(self.db, head, self.progress)
            try:
                yield head
            except LedgerError as error:
                self._fit_advice_to_staff(error, head)
                raise

    def _fit_advice_to_staff(self, error: LedgerError, head: Head) -> None:
        """A rule suggests a second person's name. A house with staff needs a key instead."""
        problems = [replace(each, remedy=with_keys(each.remedy)) for each in error.problems]
        if problems != list(error.problems):
            history = Log(self.db, head).history(STAFF, until=head.position)
            if staff_before(history, head.position + 1):
                error.problems = problems

    def upgrade(self) -> None:
        """Upgrade an older ledger now, so that a long job need not replay the log for each read."""
        with self.db.reading() as head:
            is_current = self._is_current(head)
        if not is_current:
            with self.writing():
                pass

    @contextmanager
    def snapshot(self) -> Iterator["Snapshot"]:
        """Open a reading transaction. An older ledger is replayed into scratch space, unchanged."""
        reading = nullcontext(self.inside) if self.inside else self.db.reading()
        with reading as head, ExitStack() as cleanup:
            log = Log(self.db, head)
            models: Connection = self.db
            if self.replays or not self._is_current(head):
                from ledger.replay import replayed

                if head.position > _EVENTS_REPLAYED_UNNOTICED and not self.replays:
                    self.notify(
                        "this ledger is replayed for each report, until a write upgrades it"
                    )
                models = cleanup.enter_context(replayed(log, head.position, self.progress))
            house = load_house(models)
            if house is None:
                raise self.db.no_ledger()
            today = open_books(models, models.dialect, house, head.position, log.history)
            yield Snapshot(self, log, today, models)

    @contextmanager
    def books(self, as_of: Moment | None = None) -> Iterator[Books]:
        with self.snapshot() as snapshot, snapshot.books_at(snapshot.position_of(as_of)) as books:
            yield books

    def report(self, draw: Callable[[Books, Period], Report], scope: Scope) -> Report:
        period_of(scope)  # a bad one is refused before the ledger is opened
        with self.snapshot() as snapshot:
            return snapshot.report(draw, scope)

    def _is_current(self, head: Head) -> bool:
        """Whether the stored read models are this release's. If so, they must reach the head."""
        if head.format_version < FORMAT_VERSION:
            return False
        match projected(self.db):
            case [(stored, position)] if position == head.position:
                return bool(stored == layout())
        cause = "the stored balances do not end where the log ends"
        raise Damaged(Problem(cause, "Run verify, and then rebuild.", self.db.name))


class Snapshot(NamedTuple):
    """One reading transaction: the log, the books at its end, and any earlier moment in it."""

    session: Session
    log: Log
    today: Books
    models: Connection  # the database that holds those books

    def position_of(self, moment: Moment | None) -> int:
        head, notify = self.log.head, self.session.notify
        if moment is None:
            return head.position
        position, recorded_at = _limits_of(moment, head, self.today.house)
        if position > head.position:
            notify(f"the log ends at position {head.position}")
        if position >= head.position and recorded_at >= head.recorded_at:
            return head.position
        reached = position_at(self.models, min(position, head.position), recorded_at)
        if position and not reached:
            notify(f"nothing had been recorded by {moment}")
        if end := restated_by(self.models, reached, head.position):
            notify(
                f"position {reached} is inside a write that goes on to restate a jackpot;"
                f" the books were next whole at {end}"
            )
        return reached

    @contextmanager
    def books_at(self, position: int) -> Iterator[Books]:
        """The books as they were at a position, which must come from `position_of`."""
        if position == self.today.position:
            yield self.today._replace(at=self.books_at)
            return
        with ExitStack() as cleanup:
            if self.session.replays:
                from ledger.replay import replayed
                from projections.models.days import last_posting_day

                models = cleanup.enter_context(replayed(self.log, position, self.session.progress))
                moment, last_day = None, last_posting_day(models)
            else:
                models, scratch = self.models, partial(_scratch_books, cleanup)
                totals_of = partial(self._totals_of, scratch)
                moment = Past(models.readable, models.dialect, position, totals_of, scratch)
                last_day = moment.last_day
            house = load_house(View(models, models.dialect, moment))
            history = partial(self.log.history, until=position)
            books = open_books(
                models,
                models.dialect,
                house or House(self.today.house.casino, {}),
                position,
                history,
                moment,
            )
            yield books._replace(at=self.books_at, last_day=last_day)

    def _totals_of(
        self, scratch: Callable[[], Database], chosen: Iterable[Record]
    ) -> dict[str, list[Record]]:
        return totals_by_day_of(self.bookings(chosen), scratch(), READ_MODELS)

    def report(self, draw: Callable[[Books, Period], Report], scope: Scope) -> Report:
        as_of = scope.get("as_of")
        with self.books_at(self.position_of(as_of)) as books:
            report = with_commands(draw(books, period_of(scope)))
        if as_of is None:
            return report
        return replace(report, notes=[*report.notes, f"As known at position {books.position}."])

    def bookings(self, chosen: Iterable[Record]) -> Iterator[Booking]:
        """The bookings at these (position, size) pairs, which must be in order."""
        return bookings_in(rows_in_span(self.log, span) for span in spans_of(chosen))


def _scratch_books(cleanup: ExitStack) -> Database:
    from ledger.log.databases.sqlite import scratch_read_models

    return cleanup.enter_context(scratch_read_models())


def _limits_of(as_of: Moment, head: Head, house: House) -> tuple[int, str]:
    """Read an `as_of` value, as the last position and last recording time to include."""
    text, calendar = str(as_of).strip(), house.casino.calendar
    if text.lower() == "now":
        return head.position, head.recorded_at
    if _POSITION.fullmatch(text):
        return int(text.replace(",", "")), FOREVER
    if len(text) < len(FOREVER) or not text[:4].isdigit():
        remedy = "Give a log position such as 120, or a time such as '2026-03-03 09:00'."
        raise refusal(f"'{text}' is neither a position nor a time", remedy)
    if len(text) == len(FOREVER):  # what was known by the end of that gaming day
        return head.position, utc_text(calendar.end_of(parse_day(text)) - timedelta(microseconds=1))
    return head.position, utc_text(calendar.parse_time(text))
