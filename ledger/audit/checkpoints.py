"""Signing the log's root, and holding the log to roots that were signed before."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from domain.problems import Damaged, LedgerError, Problem, Refused
from domain.steps import parameter, words
from ledger.audit.notes import (
    Checkpoint,
    claimed_checkpoint,
    open_checkpoint,
    own_checkpoint,
    read_note,
    sign,
)
from ledger.audit.replacing import KEEP_IT, holds_something, refuse_to_lose_evidence
from ledger.audit.results import LogState
from ledger.audit.signatures import check_signatures
from ledger.files.keys import PrivateKey
from ledger.files.writing import STANDARD_OUTPUT, refuse_to_replace_the_irreplaceable, write_whole
from ledger.log.databases.connection import RESTORE
from ledger.log.log import Log
from ledger.log.rehashing.hashes import Since, open_log, range_damage, rehash
from ledger.log.tree import origin_of, stored_root
from ledger.progress import Progress
from ledger.session import Session

Signed = tuple[Path, Checkpoint]
IF_FORKED = words(
    "Tell the auditor. If the ledger was rightly restored from a backup, make a new key with",
    " keygen and give that to ",
    parameter("key"),
    "; keep the old checkpoints as evidence.",
)


def write_checkpoint(session: Session, key: Path, output: Path, since: Since | None) -> LogState:
    signer = session.private_key(key)
    with session.db.reading() as head:
        log = open_log(session.db, head)
        note = sign_log(log, signer, output, session.progress, since)
        refuse_to_lose_evidence(log, output, "checkpoint", _size_and_root)
    if holds_something(output) and own_checkpoint(read_note(output), signer) is None:
        cause = "another key signed this checkpoint, and writing here would destroy its signature"
        raise Refused(Problem(cause, KEEP_IT, str(output)))
    write_whole(output, note.encode())
    return LogState(
        head.position, log.frontier.root.hex(), head.position - (since[0] if since else 0)
    )


def _size_and_root(path: Path) -> tuple[int, bytes]:
    checkpoint = claimed_checkpoint(read_note(path))
    return checkpoint.size, checkpoint.root


def sign_log(
    log: Log, key: PrivateKey, output: Path, progress: Progress, since: Since | None = None
) -> str:
    """A signed note of the log's root, which is first worked out again from the events.

    It refuses if the log contradicts a checkpoint of this key's in the folder of `output`.
    """
    root, origin = rehash(log, progress, since), origin_of(log.db)
    kept = [] if output == STANDARD_OUTPUT else [output, *output.parent.glob("*.checkpoint")]
    earlier = [(path, signed) for path, signed in _signed_by(key, kept) if signed.origin == origin]
    try:
        require_extension(log, earlier)
    except Damaged as error:
        raise Damaged(*(replace(each, remedy=IF_FORKED) for each in error.problems)) from None
    check_signatures(log, since[0] if since else 0)
    return sign(Checkpoint(origin, log.head.position, root), key)


def _signed_by(key: PrivateKey, paths: Iterable[Path]) -> Iterator[Signed]:
    """The checkpoints that this key made, among these files."""
    for path in filter(Path.is_file, paths):
        with suppress(LedgerError):
            refuse_to_replace_the_irreplaceable(path)  # to open a ledger would drop its locks
            if checkpoint := own_checkpoint(read_note(path), key):
                yield path, checkpoint


def read_checkpoint(path: Path, public_key: Path) -> Signed:
    try:
        return path, open_checkpoint(read_note(path), public_key)
    except Damaged as error:
        raise in_file(error, path) from None


def note_of_log(log: Log, path: Path) -> str:
    """A signed note that the log extends. Whoever relies on it checks its signature."""
    note = read_note(path)
    try:
        checkpoint = claimed_checkpoint(note)
    except Damaged as error:
        raise in_file(error, path) from None
    require_extension(log, [(path, checkpoint)])
    return note


def in_file(error: Damaged, path: Path) -> Damaged:
    return Damaged(*(replace(problem, file=str(path)) for problem in error.problems))


def require_extension(log: Log, checkpoints: Sequence[Signed]) -> None:
    """Hold the stored hashes to each checkpoint. The oldest that fails bounds the damage."""
    agreed = 0
    for path, checkpoint in sorted(checkpoints, key=lambda signed: signed[1].size):
        size, end = checkpoint.size, log.head.position
        if size <= end and stored_root(log.db, size) == checkpoint.root:
            agreed = size
            continue
        if checkpoint.origin != origin_of(log.db):
            cause = (
                "the log differs from this checkpoint's at position 1:"
                " it is another ledger, or was rewritten from its first event"
            )
            remedy = words("Check ", parameter("target"), ". If it is right: ", RESTORE)
            raise Damaged(Problem(cause, remedy, str(path)))
        if size > end:
            cause = (
                f"the log is damaged at position {end + 1}: it ends at {end}, and {path} was"
                f" signed at {size}, so it has been cut short or is an older copy"
            )
            raise Damaged(Problem(cause, RESTORE))
        cause = f"it was rewritten, and no longer gives the root that {path} signed"
        raise range_damage(log.db, min(agreed + 1, size), size, cause)
