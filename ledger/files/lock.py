"""One run of a job at a time in each folder."""

from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

from filelock import FileLock, Timeout

from domain.problems import Problem, Unavailable
from domain.steps import parameter, words
from ledger.files.access import create_if_missing
from ledger.files.writing import file_error


@contextmanager
def only_run(
    folder: Path, job: str, wait_seconds: float, notify: Callable[[str], None]
) -> Iterator[None]:
    """The system holds the lock, so a run that is killed leaves none behind."""
    path = folder / f".{job}.lock"
    lock = FileLock(path)
    with ExitStack() as held:
        try:
            create_if_missing(path)
            try:
                held.enter_context(lock.acquire(blocking=False))
            except Timeout:
                notify(f"waiting up to {wait_seconds:g} seconds for another {job} run")
                held.enter_context(lock.acquire(wait_seconds))
        except Timeout:
            cause = f"another {job} run was still busy after {wait_seconds:g} seconds"
            remedy = words("Let it finish, or give ", parameter("wait"), " more seconds.")
            raise Unavailable(Problem(cause, remedy, str(folder))) from None
        except OSError as error:
            raise file_error(error, path) from error
        yield
