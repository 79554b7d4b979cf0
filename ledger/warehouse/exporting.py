"""One run of the export: add to the warehouse what a ledger has booked since the last run."""

from collections.abc import Iterator
from dataclasses import dataclass
from datetime import UTC, datetime
from itertools import chain
from pathlib import Path

from eventsourcing.persistence import Tracking
from msgspec.structs import replace

from domain.calendar import BEGINNING, FOREVER, Period
from domain.house.house import House
from domain.ids import MOST_ID_CHARACTERS
from domain.problems import Problem, Refused, refusal
from domain.signoff import storable
from domain.steps import parameter, words
from ledger.files.lock import only_run
from ledger.files.writing import make_folder, sync_folder
from ledger.log.rehashing.hashes import open_log, rehashed_pages
from ledger.log.tree import origin_of, stored_root
from ledger.session import FilePath, Session, Snapshot, today_of
from ledger.warehouse.engines import require_duckdb
from ledger.warehouse.manifest import Manifest, folder_name, manifests_in, read_manifest
from ledger.warehouse.rows import Batch, day_rows, log_rows, present_rows
from ledger.warehouse.schema import OF_EACH_DAY, OF_THE_PRESENT, Day
from ledger.warehouse.tracking import PropertyRecorder, recording
from projections.books import Books
from projections.facts.days.touched_days import booked_days, touched_after
from projections.models import layout
from projections.models.days import active_days, first_open_day

_JOB = "warehouse"


@dataclass(frozen=True, slots=True)
class Exported:
    """What one run added to a warehouse."""

    property: str  # as it was first spelt
    events: int  # how many were new
    position: int  # the last event that the warehouse now holds
    root: str  # the log's root at that position
    folder: str  # the property's own


def export_to_warehouse(session: Session, warehouse: FilePath, name: str) -> Exported:
    require_duckdb()
    name = _checked_name(name)
    if warehouse == "":  # as when a script's variable is not set
        raise refusal("the warehouse's folder has no name", "Give the group's folder.")
    folder = Path(warehouse).absolute() / folder_name(name)
    enrolled = _enrol(session, folder, name)
    with only_run(folder, _JOB, session.db.wait_seconds, session.notify):
        last = read_manifest(folder) or enrolled  # again, since a run may have ended meanwhile
        began = datetime.now(UTC).isoformat(timespec="seconds")
        with session.snapshot() as snapshot:
            _require_extension(snapshot, last, folder)
            with recording(folder, last) as recorder:
                _follow(snapshot, recorder, began)
    now = recorder.recorded
    return Exported(now.property, now.position - last.position, now.position, now.root, str(folder))


def _checked_name(name: str) -> str:
    name = storable(name, parameter("property"))
    if len(name) > MOST_ID_CHARACTERS or not name.isprintable():
        cause = words(parameter("property"), " is too long, or is not plain text on one line")
        raise refusal(cause, f"Give the casino's name, in up to {MOST_ID_CHARACTERS} characters.")
    return name


def _enrol(session: Session, folder: Path, name: str) -> Manifest:
    """A ledger has one name in a warehouse. Under a second, the group would count it twice."""
    if manifest := read_manifest(folder):
        return manifest
    with session.db.reading():
        origin = origin_of(session.db)
    with only_run(make_folder(folder.parent), _JOB, session.db.wait_seconds, session.notify):
        others = manifests_in(folder.parent)
        if folder in others:
            return others[folder]
        for place, other in others.items():
            if other.origin == origin:
                cause = f"this ledger is already in the warehouse, as {other.property}"
                remedy = words(
                    *("Use ", parameter("property", other.property), "."),
                    " To rename the property, delete this folder first.",
                )
                raise Refused(Problem(cause, remedy, str(place)))
        manifest = Manifest(name, origin)
        manifest.save(make_folder(folder))
        sync_folder(folder.parent)
    return manifest


def _require_extension(snapshot: Snapshot, last: Manifest, folder: Path) -> None:
    db, reached = snapshot.log.db, last.position
    if origin_of(db) != last.origin:
        cause = f"the warehouse holds another ledger as {last.property}"
        remedy = words(
            "Check that this is the right ledger, and the right ", parameter("property"), "."
        )
        raise Refused(Problem(cause, remedy, str(folder)))
    if reached and (reached > snapshot.log.position or stored_root(db, reached).hex() != last.root):
        cause = (
            f"this ledger does not continue what the warehouse holds for {last.property}: the"
            f" events up to position {reached:,} are missing or different"
        )
        advice = (
            "Nothing was added. If the ledger was restored from a backup, tell the auditor, move"
            " this folder out of the warehouse, and run this again."
        )
        raise Refused(Problem(cause, advice, str(folder)))


def _follow(snapshot: Snapshot, recorder: PropertyRecorder, began: str) -> None:
    """The events and the figures come from one snapshot, so they agree with each other."""
    books, last = snapshot.today, recorder.recorded
    log = open_log(snapshot.log.db, snapshot.log.head)
    after = recorder.max_tracking_id(last.origin) or 0
    pages = rehashed_pages(log, snapshot.session.progress, (after, last.root) if after else None)
    redo_from = _first_changed_month(books, last)
    recorder.withdraw(lambda file: file.data_set in OF_EACH_DAY and file.month >= redo_from)
    recorder.withdraw(lambda file: file.data_set in OF_THE_PRESENT)
    for batch in chain(
        log_rows(last.property, pages, after),
        _figures_from(redo_from, last.property, books),
        present_rows(last.property, books, today_of(books)),
    ):
        recorder.add(*batch)
    recorder.draft = replace(
        last,
        root=log.frontier.root.hex(),
        exported_at=began,
        first_open_day=first_open_day(books.db),
        layout=layout(),
        charts=_charts(books.house),
    )
    recorder.insert_tracking(Tracking(last.origin, log.max_notification_id()))


def _first_changed_month(books: Books, last: Manifest) -> str:
    """A late entry changes only the day that it is posted on, and a merge changes no figure."""
    if last.layout != layout():  # another release may work the figures out differently
        return BEGINNING[:7]
    first = touched_after(books, last.position).moved_from
    # Once a day is closed, the books stand in for its missing counts.
    if (first_open := first_open_day(books.db)) != last.first_open_day:
        first = min(first, first_open, last.first_open_day)
    return first[:7]


def _figures_from(month: str, name: str, books: Books) -> Iterator[Batch]:
    period, cage = Period(f"{month}-01", FOREVER), books.house.main_cage
    days = {BEGINNING, *active_days(books.db, period), *booked_days(books, period)}
    days.add(cage.first_day if cage else BEGINNING)  # its opening count moves the general ledger
    for day in sorted(filter(period.holds, days)):
        yield from day_rows(name, books, Day(day))


def _charts(house: House) -> dict[str, dict[str, str]]:
    histories = (each for path, each in house.setting_histories.items() if path[0] == "accounts")
    days = {BEGINNING, *(change.day for history in histories for change in history)}
    return {day: dict(house.casino_on(day).accounts) for day in sorted(days)}
