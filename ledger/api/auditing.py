"""Reading the log itself, and proving that it has not changed."""

from collections.abc import Iterable, Iterator, Mapping
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Unpack

from domain.problems import refusal
from domain.signoff import storable
from domain.steps import parameter
from ledger.api.arguments import optional_path, paths_of
from ledger.session import Day, Days, FilePath, Moment, Scope, Session, period_of
from projections.report import Report, Value

if TYPE_CHECKING:
    from eventsourcing.application import Application

    from ledger.audit.results import LogState, Receipt, Verification
    from projections.reports.entries.hand_story import HandStory


class Auditing:
    """A part of the Ledger."""

    _session: Session

    def events(
        self,
        *,
        table: str | None = None,
        player: str | None = None,
        hand: str | int | None = None,
        types: str | Iterable[str] = (),
        entry: str | None = None,
        after: int = 0,
        **scope: Unpack[Scope],
    ) -> Iterator[Mapping[str, Value]]:
        """The log in order, a flat row an event, read as it is iterated.

        It ends where the log did at the call. Other calls may be made on the way.
        """
        from ledger.audit.listing import list_events
        from projections.facts.review.selection import Selection
        from projections.reports.entries.story import entry_named

        names = [types] if isinstance(types, str) else list(types)
        label = None if hand is None else str(hand)
        with self._session.snapshot() as snapshot:
            entry = None if entry is None else entry_named(snapshot.log.history, entry)
            selection = Selection(period_of(scope), table, label, player, names, entry, after)
            until = snapshot.position_of(scope.get("as_of"))
            return list_events(self._session.db, snapshot.today, selection, until)

    def hand(
        self, table: str, hand: str | int, day: Day, *, as_of: Moment | None = None
    ) -> "HandStory":
        """One hand: its play, its ruling, its postings and all that has happened to it since."""
        from projections.reports.entries.story import tell_hand

        with self._session.snapshot() as snapshot:
            entry = snapshot.today.house.hand_entry(table, hand, day)
            return tell_hand(snapshot.today, entry, snapshot.position_of(as_of))

    def show(self, entry: str, *, as_of: Moment | None = None) -> "HandStory":
        """Any entry's story, by the id that `entries`, `trace` or `events` gives."""
        from projections.reports.entries.story import entry_named, tell_hand

        with self._session.snapshot() as snapshot:
            history = snapshot.log.history
            return tell_hand(
                snapshot.today, entry_named(history, entry), snapshot.position_of(as_of)
            )

    def trace(self, account: str, **scope: Unpack[Scope]) -> Report:
        """The bookings that add up to a general-ledger account's change, with their sources."""
        from ledger.reports.history import report_from_log
        from projections.reports.accounts.trace import trace

        return report_from_log(self._session, partial(trace, account=account), scope)

    def sample(
        self,
        size: int,
        seed: str | int,
        *,
        kind: str | None = None,
        by_amount: bool = False,
        table: str | None = None,
        **scope: Unpack[Scope],
    ) -> Report:
        """A repeatable sample of the period's entries: uniform, or by monetary unit."""
        from ledger.reports.history import report_from_log
        from projections.reports.review.sample import sample

        text = storable(str(seed), parameter("seed"))
        draw = partial(sample, size=size, seed=text, kind=kind, by_amount=by_amount, table=table)
        return report_from_log(self._session, draw, scope)

    def changes(self, since: Moment, until: Moment | None = None, **days: Unpack[Days]) -> Report:
        """The period's figures that differ between two moments, with the bookings responsible."""
        from ledger.reports.history import changes

        return changes(self._session, since, until, period_of(days))

    def verify(
        self,
        *,
        checkpoint: FilePath | Iterable[FilePath] | None = None,
        key: FilePath | None = None,
        rerule: bool = False,
        accept_recovery: str | Iterable[str] = (),
        since: tuple[int, str] | None = None,
    ) -> "Verification":
        """Check the log, and the read models against it. Raises Damaged, and changes nothing.

        The log must extend each `checkpoint`, which the public `key` must have signed. `rerule`
        rules on the hands again. `accept_recovery` names the recoveries of staff keys that you
        have looked into. `since` is the position and root of an earlier verification: what it
        covered is then taken on trust, and only what is new is checked.
        """
        from ledger.audit.verifying import verify

        accepted = [accept_recovery] if isinstance(accept_recovery, str) else accept_recovery
        files = paths_of(checkpoint or ()), optional_path(key)
        return verify(self._session, *files, accepted, rerule=rerule, since=_checked(since))

    def rebuild(self) -> int:
        """Throw the read models away and replay the log. Returns the number of events."""
        from ledger.replay import rebuild

        with self._session.db.writing() as head:
            return rebuild(self._session.db, head, self._session.progress).position

    @staticmethod
    def keygen(name: FilePath, *, passphrase: str | None = None) -> tuple[Path, Path]:
        """Write NAME.key, for its owner only, and NAME.pub. Neither is ever overwritten."""
        from ledger.files.keys import generate_keys

        return generate_keys(Path(name), passphrase)

    def checkpoint(
        self, key: FilePath, output: FilePath, *, since: tuple[int, str] | None = None
    ) -> "LogState":
        """Sign the log's root, having hashed its events again: all, or those after `since`."""
        from ledger.audit.checkpoints import write_checkpoint

        return write_checkpoint(self._session, Path(key), Path(output), _checked(since))

    def receipt_for(
        self,
        entry: str,
        output: FilePath,
        *,
        checkpoint: FilePath | None = None,
        key: FilePath | None = None,
        player: str | None = None,
        everyone: bool = False,
    ) -> "Receipt":
        """Prove any entry, as `receipt` proves a hand."""
        from ledger.audit.receipts import ReceiptOrder, issue_receipt
        from projections.reports.entries.story import entry_named

        with self._session.snapshot() as snapshot:
            entry = entry_named(snapshot.log.history, entry)
            order = ReceiptOrder(
                Path(output), optional_path(checkpoint), optional_path(key), player, everyone
            )
            return issue_receipt(snapshot, entry, order)

    def receipt(
        self,
        table: str,
        hand: str | int,
        day: Day,
        output: FilePath,
        *,
        checkpoint: FilePath | None = None,
        key: FilePath | None = None,
        player: str | None = None,
        everyone: bool = False,
    ) -> "Receipt":
        """Prove that a hand stood, with the private `key`; or only was booked, with a `checkpoint`.

        A hand with several patrons needs `player`, which leaves the others out, or `everyone`.
        """
        from ledger.audit.receipts import ReceiptOrder, issue_receipt

        with self._session.snapshot() as snapshot:
            entry = snapshot.today.house.hand_entry(table, hand, day)
            order = ReceiptOrder(
                Path(output), optional_path(checkpoint), optional_path(key), player, everyone
            )
            return issue_receipt(snapshot, entry, order)

    @staticmethod
    def check_receipt(receipt: FilePath, key: FilePath) -> "Receipt":
        """The entry that a receipt proves to the holder of this public key. Raises Damaged."""
        from ledger.audit.receipts import check_receipt

        return check_receipt(Path(receipt), Path(key))

    def archive(self, output: FilePath) -> "LogState":
        """Write the whole log to one compressed file, for its owner only."""
        from ledger.audit.archives import write_archive
        from ledger.log.rehashing.hashes import open_log

        with self._session.db.reading() as head:
            return write_archive(
                open_log(self._session.db, head), Path(output), self._session.progress
            )

    def restore(self, archive: FilePath) -> "LogState":
        """Create this ledger from an archive. `events` is 0 if it held exactly that log already."""
        from ledger.audit.restoring import restore

        return restore(self._session.db, Path(archive), self._session.progress)

    def application(self, name: str = "pitledger") -> "Application[str]":
        """The log as a read-only eventsourcing application, for a Follower to pull from.

        A follower keeps its position under this name, so give each of its ledgers another.
        """
        from ledger.log.application import LedgerApplication

        return LedgerApplication(self._session.db, name)


def _checked(since: tuple[int, str] | None) -> tuple[int, str] | None:
    if since is not None and not (type(since[0]) is int and since[0] > 0):
        raise refusal(f"{since[0]!r} is not a position", "Give the one that verify returned.")
    return since
