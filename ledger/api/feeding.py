"""Following a table's feed."""

from collections.abc import Callable, Sequence
from contextlib import nullcontext
from pathlib import Path

from domain.problems import Problem
from ledger.api.session import FilePath, Session
from ledger.booking.signoff import sign_off
from ledger.results import ImportResult


class Feeding(Session):
    def follow(
        self,
        path: FilePath,
        *,
        stop: Callable[[], bool] = lambda: False,
        rejects: FilePath | None = None,
        set_aside: Callable[[Sequence[Problem]], None] | None = None,
        reason: str | None = None,
        approved_by: str | None = None,
        decimal_mark: str | None = None,
        date_order: str | None = None,
        encoding: str | None = None,
    ) -> ImportResult:
        """Commit each entry of a growing file or a pipe (`-` is stdin) as it ends.

        Runs until the pipe closes or `stop()` is true. Unlike other calls it is many transactions,
        and what it has committed stays if it raises. An entry that cannot be booked is added to
        `rejects`, and `set_aside` hears why; without `set_aside`, `notify` does.
        """
        from ledger.booking.following import Follower, Listener
        from ledger.booking.importing import check_rejects_path
        from ledger.reading import ReadOptions, Rejects

        options = ReadOptions(decimal_mark, date_order, encoding)
        signoff = sign_off(self._by, reason, approved_by)
        listener = Listener(stop, self._notify, set_aside or self._tell_set_aside)
        file = None
        if rejects is not None:
            check_rejects_path(Path(rejects), [Path(path)])
            file = Rejects(Path(rejects), live=True)
        with file or nullcontext():
            return Follower(self._db, self._by, signoff, file, listener).run(Path(path), options)

    def _tell_set_aside(self, problems: Sequence[Problem]) -> None:
        for problem in problems:
            self._notify(f"set aside: {problem}. {problem.remedy}")
