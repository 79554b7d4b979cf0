"""One pass over the log that checks its hashes, its bookings and everything drawn from it."""

from collections.abc import Generator, Iterable, Iterator, Sequence
from contextlib import closing
from dataclasses import replace
from functools import partial
from pathlib import Path

from domain.booking import Booking
from domain.problems import Damaged, refusal
from domain.steps import Blank, parameter, words
from ledger.audit.checkpoints import Signed, read_checkpoint, require_extension
from ledger.audit.indexes import index_problems
from ledger.audit.inspection import Inspection, inspect_whole_log
from ledger.audit.matching import Mismatch, matchable_tables, matching
from ledger.audit.read_models import compare_read_models, require_read_models, reshaped_read_models
from ledger.audit.reruling import Reruling
from ledger.audit.results import Verification
from ledger.audit.signatures import check_signatures
from ledger.log.databases.connection import Connection
from ledger.log.databases.schema import FORMAT_VERSION, stored_layout
from ledger.log.databases.sqlite import scratch_read_models
from ledger.log.log import Log, StoredRow, bookings_in, log_damage
from ledger.log.rehashing.hashes import Since, frontier_at, open_log, rehashed_pages
from ledger.log.rehashing.leaves import leaf_hashes
from ledger.log.searches import missing_triggers
from ledger.log.spans import rows_in_span, spans_of
from ledger.progress import Progress
from ledger.session import Session
from projections.models import layout, stored_tables
from projections.models.house import load_house
from projections.store.checking import background_of

_RESHAPED = (
    "these stored read models have an earlier release's shape, and were not checked: {}."
    " Reports do not use them, and the next write makes them again from the log"
)
_OTHER_LAYOUT = (
    "the stored read models are another release's, and were not checked. Reports do not use them,"
    " but the audit views do, until the next write or rebuild"
)


def verify(
    session: Session,
    checkpoint_files: Sequence[Path],
    public_key: Path | None,
    accepted_recoveries: Iterable[str],
    *,
    rerule: bool,
    since: Since | None,
) -> Verification:
    """With `since`, only what is new is replayed. Damage is then located in the whole log."""
    if bool(checkpoint_files) != (public_key is not None):
        files = parameter("checkpoint", Blank("FILE")), " ", parameter("key", Blank("NAME.pub"))
        raise refusal(
            "a checkpoint and its signer's public key go together", words("Give both: ", *files)
        )
    signed = [read_checkpoint(path, public_key) for path in checkpoint_files if public_key]
    check = partial(_verify, session.db, signed, session.progress, rerule=rerule)
    result = None
    if since:
        try:
            result = check(since=since)
        except Damaged:
            with session.db.reading() as head:
                frontier_at(open_log(session.db, head), since)
    try:
        result = result or check(since=None, may_match=True)
    except Mismatch:
        result = check(since=None)
    return _with_accepted(result, accepted_recoveries)


def _with_accepted(result: Verification, requests: Iterable[str]) -> Verification:
    """An id that names no recovery is refused: it could accept a later one that nobody has seen."""
    accepted = {request.strip().upper() for request in requests}
    found = [recovery.request for recovery in result.recoveries]
    if unknown := sorted(accepted.difference(found)):
        cause = f"{', '.join(unknown)} is not a recovery of staff keys in the log that was checked"
        remedy = f"Its recoveries are: {', '.join(found)}."
        if not found:
            remedy = words("It has no recovery. Leave out ", parameter("accept_recovery"), ".")
        raise refusal(cause, remedy)
    recoveries = (replace(each, accepted=each.request in accepted) for each in result.recoveries)
    return replace(result, recoveries=tuple(recoveries))


def _verify(
    db: Connection,
    checkpoints: Sequence[Signed],
    progress: Progress,
    *,
    rerule: bool,
    since: Since | None,
    may_match: bool = False,
) -> Verification:
    reruling, reshaped, matched = Reruling(), list[str](), dict[str, str]()
    with db.reading() as head, scratch_read_models() as scratch:
        log = open_log(db, head)
        notices = _trigger_notices(db)
        is_other_layout = _is_of_another_layout(db, head.format_version)
        is_current = head.format_version == FORMAT_VERSION and not is_other_layout
        if since and not is_current:
            frontier_at(log, since)
            since = None  # the read models that would say what is new are not this release's
        after = since[0] if since else 0
        # Explain the ledger's database errors here, or they would be blamed on the scratch copy.
        with db.explaining(), closing(_pages(log, progress, since)) as pages:
            if after or rerule:
                recorded_at = _inspect(log, pages, after, scratch, reruling if rerule else None)
            else:
                matched = matchable_tables() if may_match and is_current else {}
                with matching(db, matched, scratch) as into:
                    recorded_at = inspect_whole_log(log, scratch, into, progress)
            _check_end(log, recorded_at)
            require_extension(log, checkpoints)
            signatures = check_signatures(log, after)
            if is_other_layout:
                notices += (_OTHER_LAYOUT,)
            else:
                if head.format_version == FORMAT_VERSION:
                    require_read_models(db)
                if reshaped := reshaped_read_models(log):
                    notices += (_RESHAPED.format(", ".join(reshaped)),)
                if problems := compare_read_models(log, scratch, after, matched):
                    raise Damaged(*problems)
            if not after and (problems := index_problems(db, with_read_models=is_current)):
                raise Damaged(*problems)
    return Verification(
        position=head.position,
        root=log.frontier.root.hex(),
        events=head.position - after,
        checkpoints=tuple(sorted({checkpoint.size for _, checkpoint in checkpoints})),
        hands_reruled=reruling.hands,
        differences=reruling.report,
        notices=notices + reruling.notices,
        signatures=signatures.checked,
        recoveries=tuple(signatures.recoveries),
        every_figure_checked=not (is_other_layout or reshaped),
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
    """Replay in this process, so that the books can be read on the way. Gives the last time."""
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
    for first, last in spans_of(background_of(log.db, stored_tables(), after)):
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
    return stored_layout(db) not in (None, layout())


def _trigger_notices(db: Connection) -> tuple[str, ...]:
    missing, script = missing_triggers(db)
    notice = (
        f"the database no longer refuses edits to the log: {', '.join(missing)} dropped or"
        f" disabled; find out who did that, and create them again from {script}"
    )
    return (notice,) if missing else ()
