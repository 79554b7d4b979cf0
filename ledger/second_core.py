"""Running a generator one step ahead of its consumer, on another core."""

import gc
import os
import pickle
import signal
import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from typing import BinaryIO, NoReturn, TypeVar

from domain.problems import Problem, Unavailable

_Item = TypeVar("_Item")
_ITEM, _ERROR, _END = range(3)


@contextmanager
def ahead(items: Iterator[_Item], *, worthwhile: bool = True) -> Iterator[Iterator[_Item]]:
    """The same items and errors, made in a forked process where that is safe and useful.

    So the generator must not use the database, and must say all that it has to say in its items.
    """
    started = _fork(items) if worthwhile and _can_fork() else None
    if started is None:
        yield items
        return
    child, pipe = started
    try:
        with pipe:
            yield _received(lambda: pickle.load(pipe))
    finally:
        with suppress(ProcessLookupError, ChildProcessError):
            os.kill(child, signal.SIGKILL)
            os.waitpid(child, 0)


def _can_fork() -> bool:
    # Another thread could hold a lock that the child would then wait on for ever.
    alone = threading.active_count() == 1
    return sys.platform == "linux" and alone and len(os.sched_getaffinity(0)) > 1


def _fork(items: Iterator[object]) -> tuple[int, BinaryIO] | None:
    from fcntl import F_SETPIPE_SZ, fcntl

    reading, writing = os.pipe()
    with suppress(OSError):  # room for a few items, so that neither side waits on each one
        fcntl(writing, F_SETPIPE_SZ, 1 << 20)
    try:
        child = os.fork()
    except OSError:  # short of memory or of processes, and one core will do
        child = None
    if child == 0:
        _serve(items, reading, writing)
    os.close(writing)
    if child is None:
        os.close(reading)
        return None
    return child, os.fdopen(reading, "rb")


def _serve(items: Iterator[object], reading: int, writing: int) -> NoReturn:
    try:
        gc.freeze()  # the parent's garbage may hold a connection, which is not ours to close
        os.close(reading)  # so that the parent's death breaks the pipe
        for stop in (signal.SIGINT, signal.SIGTERM):
            signal.signal(stop, signal.SIG_IGN)  # the parent decides, and ends this process
        with os.fdopen(writing, "wb") as pipe:
            try:
                for item in items:
                    pipe.write(pickle.dumps((_ITEM, item), pickle.HIGHEST_PROTOCOL))
                    pipe.flush()
                pickle.dump((_END, None), pipe)
            except Exception as error:  # noqa: BLE001 (the parent raises it)
                pickle.dump((_ERROR, error), pipe)
    finally:
        os._exit(0)  # with no clean-up, for the transaction and the files are the parent's


def _received(load: Callable[[], tuple[int, _Item]]) -> Iterator[_Item]:
    while True:
        try:
            kind, item = load()
        except (EOFError, pickle.UnpicklingError):
            remedy = "Check that the machine has memory to spare, and run the command again."
            raise Unavailable(Problem("a helper process was ended early", remedy)) from None
        if kind == _END:
            return
        if kind == _ERROR and isinstance(item, Exception):
            raise item
        yield item
