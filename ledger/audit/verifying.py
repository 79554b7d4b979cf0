"""One pass over the log that checks its hashes, its bookings and everything drawn from it."""

import re
from collections.abc import Generator, Iterator, Sequence
from contextlib import closing, suppress
from functools import partial

from domain.booking import Booking
from domain.problems import Damaged
from ledger.audit.checkpoints import Signed, require_extension
from ledger.audit.inspection import Inspection, inspect_whole_log
from ledger.audit.read_models import background_of, compare_read_models, require_read_models
from ledger.audit.reruling import Reruling
from ledger.audit.results import Verification
from ledger.audit.signatures import check_signatures
from ledger.log.connection import Connection
from ledger.log.hashes import Since, frontier_at, open_log, rehashed_pages
from ledger.log.leaves import leaf_hashes
from ledger.log.log import Log, StoredRow, bookings_in, log_damage
from ledger.log.schema import FORMAT_VERSION, scripts
from ledger.log.spans import rows_in_span, spans_of
from ledger.log.sqlite import scratch_read_models
from ledger.progress import Progress
from projections.models import layout
from projections.models.house import load_house

_TRIGGERS = {
    "sqlite": "SELECT name FROM sqlite_master WHERE type = 'trigger'",
    "postgresql": "SELECT tgname FROM pg_trigger WHERE tgenabled IN ('O', 'A')"
    " AND tgrelid IN (to_regclass('pitledger_events'), to_regclass('tree_nodes'))",
}
_RELAID = (
    "the stored read models are another release's, and were not checked. Reports do not use them,"
    " but the audit views do, until the next write or rebuild"
)


def verify(
    db: Connection,
    checkpoints: Sequence[Signed],
    progress: Progress,
    *,
    rerule: bool,
    since: Since | None,
) -> Verification:
    """With `since`, only what is new is replayed. It takes the whole log to prove damage."""
    check = partial(_verify, db, checkpoints, progress, rerule=rerule)
    if since:
        with suppress(Damaged):
            return check(since=since)
        with db.reading() as head:
            frontier_at(open_log(db, head), since)
    return check(since=None)


def _verify(
    db: Connection,
    checkpoints: Sequence[Signed],
    progress: Progress,
    *,
    rerule: bool,
    since: Since | None,
) -> Verification:
    reruling = Reruling()
    with db.reading() as head, scratch_read_models() as scratch:
        log = open_log(db, head)
        notices = _missing_triggers(db)
        is_relaid = _is_of_another_layout(db, head.format_version)
        if since and (is_relaid or head.format_version < FORMAT_VERSION):
            frontier_at(log, since)
            since = None  # the read models that would say what is new are not this release's
        after = since[0] if since else 0
        # Here, the ledger's own errors must be put into words before the scratch copy claims them.
        with db.explaining(), closing(_pages(log, progress, since)) as pages:
            if after or rerule:
                recorded_at = _inspect(log, pages, after, scratch, reruling if rerule else None)
            else:
                recorded_at = inspect_whole_log(log, scratch, progress)
            _check_end(log, recorded_at)
            require_extension(log, checkpoints)
            signatures = check_signatures(log, after)
            if is_relaid:
                notices += (_RELAID,)
            else:
                if head.format_version == FORMAT_VERSION:
                    require_read_models(db)
                if problems := compare_read_models(log, scratch, after):
                    raise Damaged(*problems)
    return Verification(
        position=head.position,
        root=log.frontier.root.hex(),
        events=head.position - after,
        checkpoints=tuple(sorted({checkpoint.size for _, checkpoint in checkpoints})),
        hands_reruled=reruling.hands,
        differences=reruling.report,
        notices=notices,
        signatures=signatures.checked,
        recoveries=tuple(signatures.recoveries),
    )


def _pages(
    log: Log, progress: Progress, since: Since | None
) -> Generator[list[StoredRow], None, None]:
    with log.db.explaining():
        yield from rehashed_pages(log, progress, since)


def _inspect(
    log: Log,
    pages: Iterator[list[StoredRow]],
    after: int,
    scratch: Connection,
    reruling: Reruling | None,
) -> str:
    """In this process, for work that reads the books as it goes. Gives the last recording time."""
    inspection = Inspection(scratch, into=scratch)
    if after:
        require_read_models(log.db)
        inspection.recall(_background(log, after))
    house = None
    for booking in inspection.take(pages, after):
        if reruling is None:
            continue
        if house is None or booking.heading.kind in ("casino", "table"):
            inspection.projector.flush()
            house = load_house(scratch)
        if house is not None and booking.heading.kind == "close" and booking.act == "booked":
            inspection.projector.finish()
            reruling.take_close(booking, scratch, house)
        elif house is not None:
            reruling.take(booking, house)
    return inspection.succession.recorded_at


def _background(log: Log, after: int) -> Iterator[Booking]:
    for first, last in spans_of(background_of(log.db, after)):
        rows = rows_in_span(log, (first, last))
        leaf_hashes(rows, first)
        yield from bookings_in([rows])


def _check_end(log: Log, recorded_at: str) -> None:
    if not log.head.position:
        raise log_damage(1, "it has no events, and a ledger begins with the casino's settings")
    if recorded_at != log.head.recorded_at:
        cause = f"its head says {log.head.recorded_at}, and the last booking was not recorded then"
        raise log_damage(log.head.position, cause)


def _is_of_another_layout(db: Connection, version: int) -> bool:
    if version < FORMAT_VERSION or "projected" not in db.table_names():
        return False
    return db.value("SELECT layout FROM projected") not in (None, layout())


def _missing_triggers(db: Connection) -> tuple[str, ...]:
    [script] = scripts("*/*_append_only.*", db.dialect)
    due = re.findall(r"CREATE TRIGGER (\w+)", script.read_text(encoding="utf-8"))
    present = {name for (name,) in db.rows(_TRIGGERS[db.dialect])}
    if missing := [name for name in due if name not in present]:
        notice = (
            f"the database no longer refuses edits to the log: {', '.join(missing)} dropped or"
            f" disabled; find out who did that, and create them again from"
            f" sql/{script.parent.name}/{script.name}"
        )
        return (notice,)
    return ()
