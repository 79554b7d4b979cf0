"""Verification, checkpoints, receipts and archives."""

from collections.abc import Iterable
from os import PathLike
from pathlib import Path

from domain.problems import refusal
from ledger.api.session import Day, FilePath, Session, hand_entry
from ledger.audit.results import LogState, Receipt, Verification


class Auditing(Session):
    def verify(
        self,
        *,
        checkpoint: FilePath | Iterable[FilePath] | None = None,
        key: FilePath | None = None,
        rerule: bool = False,
        since: tuple[int, str] | None = None,
    ) -> Verification:
        """Check the log, and the read models against it. Raises Damaged, and changes nothing.

        The log must extend each `checkpoint`, which the public `key` must have signed. `rerule`
        rules on the hands again. `since` is the position and root of an earlier verification:
        what it covered is then taken on trust, and only what is new is checked.
        """
        from ledger.audit.checkpoints import read_checkpoint
        from ledger.audit.verifying import verify

        paths = [checkpoint] if isinstance(checkpoint, str | PathLike) else list(checkpoint or ())
        if bool(paths) != (key is not None):
            remedy = "Give both: --checkpoint FILE --key NAME.pub"
            raise refusal("a checkpoint and its signer's public key go together", remedy)
        signed = [read_checkpoint(Path(path), Path(key or "")) for path in paths]
        return verify(self._db, signed, self._progress, rerule=rerule, since=_checked(since))

    @staticmethod
    def keygen(name: FilePath) -> tuple[Path, Path]:
        """Write NAME.key, for its owner only, and NAME.pub. Neither is ever overwritten."""
        from ledger.audit.notes import generate_keys

        return generate_keys(Path(name))

    def checkpoint(
        self, key: FilePath, output: FilePath, *, since: tuple[int, str] | None = None
    ) -> LogState:
        """Sign the log's root, having hashed its events again: all, or those after `since`."""
        from ledger.audit.checkpoints import sign_log
        from ledger.audit.hashes import open_log
        from ledger.files import write_whole

        with self._db.reading() as head:
            log = open_log(self._db, head)
            note = sign_log(log, Path(key), self._progress, _checked(since))
        write_whole(Path(output), note.encode())
        hashed = head.position - (since[0] if since else 0)
        return LogState(head.position, log.frontier.root.hex(), hashed)

    def receipt(
        self,
        table: str,
        hand: str | int,
        day: Day,
        output: FilePath,
        *,
        checkpoint: FilePath | None = None,
        key: FilePath | None = None,
    ) -> Receipt:
        """Prove one hand, under a `checkpoint` or under a new one signed by the private `key`."""
        from ledger.audit import checkpoints
        from ledger.audit.hashes import open_log
        from ledger.audit.receipts import write_receipt

        if (checkpoint is None) == (key is None):
            remedy = "Give --checkpoint FILE, or --key NAME.key to sign a new one."
            raise refusal("a receipt needs one checkpoint", remedy)
        with self._db.reading() as head, self._books_at(head, None) as books:
            entry = hand_entry(books, table, hand, day)
            log = open_log(self._db, head)
            if checkpoint is None:
                note = checkpoints.sign_log(log, Path(key or ""), self._progress)
            else:
                note = checkpoints.note_of_log(log, Path(checkpoint))
            receipt = write_receipt(log, entry, note, Path(output))
            if receipt.events < log.version(entry):
                self._notify(
                    f"{entry} has changed since that checkpoint; only a newer one can show how"
                )
        return receipt

    @staticmethod
    def check_receipt(receipt: FilePath, key: FilePath) -> Receipt:
        """The hand that a receipt proves to the holder of this public key. Raises Damaged."""
        from ledger.audit.receipts import check_receipt

        return check_receipt(Path(receipt), Path(key))

    def archive(self, output: FilePath) -> LogState:
        """Write the whole log to one compressed file, for its owner only."""
        from ledger.audit.archives import write_archive
        from ledger.audit.hashes import open_log

        with self._db.reading() as head:
            return write_archive(open_log(self._db, head), Path(output), self._progress)

    def restore(self, archive: FilePath) -> LogState:
        """Create this ledger from an archive. `events` is 0 if it held exactly that log already."""
        from ledger.audit.restoring import restore

        return restore(self._db, Path(archive), self._progress)


def _checked(since: tuple[int, str] | None) -> tuple[int, str] | None:
    if since is not None and not (type(since[0]) is int and since[0] > 0):
        raise refusal(f"{since[0]!r} is not a position", "Give the one that verify returned.")
    return since
