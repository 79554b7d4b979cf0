"""The Ledger: the one class that programs and front ends use. Its methods are in `ledger.api`."""

import getpass
from collections.abc import Callable, Sequence
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Self

from domain.problems import refusal
from domain.signoff import sign_off, storable
from domain.steps import parameter, words
from ledger.api.attending import Attending
from ledger.api.auditing import Auditing
from ledger.api.correcting import Correcting
from ledger.api.importing import Importing
from ledger.api.reporting import Reporting
from ledger.log.databases.targets import connect
from ledger.progress import Progress
from ledger.session import FilePath, Session

if TYPE_CHECKING:
    from ledger.files.keys import PrivateKey
    from ledger.nightly.results import Night

_MOST_WAIT_SECONDS = 86_400


class Ledger(Importing, Correcting, Reporting, Auditing, Attending):
    """A casino's ledger, in a SQLite file or on a PostgreSQL server.

    Each call is one transaction. A call that writes is durable when it returns, stores nothing
    when it raises Refused, and is harmless to repeat.
    """

    def __init__(
        self,
        target: FilePath = "pitledger.db",
        *,
        schema: str | None = None,
        by: str | None = None,
        wait: float = 60,
        notify: Callable[[str], None] | None = None,
        progress: Progress | None = None,
        replay: bool = False,
        sign_with: "FilePath | PrivateKey | None" = None,
        passphrase: str | Callable[[Path], str | None] | None = None,
    ) -> None:
        """Nothing is opened until the first call.

        `by` is recorded with each write, and defaults to the login name. A writer queues for up
        to `wait` seconds. `notify` hears notices, and `progress` how far long work has come.
        With `replay`, each report is drawn from the events alone, and trusts no stored figure.
        Where there are staff, corrections are asked for and approved with the key `sign_with`:
        its file, or what `unlock_key` gave.
        A sealed key's `passphrase` is text, or a function that is asked with the key's path.
        """
        if not 0 <= wait <= _MOST_WAIT_SECONDS:
            cause = words(parameter("wait"), f" cannot be {wait}")
            raise refusal(cause, f"Give 0 to {_MOST_WAIT_SECONDS} seconds.")
        db = connect(target, schema)
        db.wait_seconds, db.notify = wait, notify
        name = storable(_login_name() if by is None else by, parameter("by"))
        unseal = passphrase if callable(passphrase) else lambda _: passphrase
        self._session = Session(
            db,
            name,
            notify or _ignore,
            progress or _ignore,
            replay,
            Path(sign_with) if isinstance(sign_with, str | PathLike) else sign_with,
            unseal,
        )

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self._session.db.close()

    @property
    def position(self) -> int:
        """The position of the last event in the log."""
        with self._session.db.reading() as head:
            return head.position

    def nightly(
        self,
        inbox: FilePath | None = None,
        reports: FilePath = "reports",
        *,
        close: bool = False,
        approved_by: str | None = None,
        key: FilePath | None = None,
        settle: float = 2,
        formats: Sequence[str] = ("csv",),
    ) -> "Night":
        """Import the inbox, verify, reconcile, close clean days, write reports and sign.

        Unlike other calls it is many transactions. Once it has begun, whatever stops it is told in
        the result's `exit_code` and `problems`, beside what was done. A new file must stand still
        for `settle` seconds. Each report is written in each of `formats`, beside the audit
        pages and each closed month's workbook.
        """
        from ledger.nightly.run import NightPlan, run_night

        plan = NightPlan(
            inbox=None if inbox is None else Path(inbox),
            reports=Path(reports),
            close=close,
            approved_by=sign_off(self._session.by, None, approved_by).approved_by,
            key=None if key is None else self._session.private_key(Path(key)),
            settle_seconds=settle,
            formats=formats,
        )
        return run_night(self, self._session, plan)


def _ignore(*_: object) -> None:
    pass


def _login_name() -> str:
    try:
        return getpass.getuser()
    except (KeyError, OSError):  # a container's user may have no name
        return "unknown"
