"""Running a generator ahead of its consumer, in another process."""

import gc
import os
import signal
import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import ExitStack, closing, contextmanager, suppress
from functools import partial
from multiprocessing import (
    current_process,
    get_context,
    get_start_method,
    parent_process,
    resource_tracker,
    set_start_method,
)
from pathlib import Path
from types import ModuleType
from typing import Any, TypeVar

from domain.problems import Problem, Unavailable

_Input = TypeVar("_Input")
_Item = TypeVar("_Item")
_ITEM, _ERROR, _MORE, _END = range(4)
_STOPS = (signal.SIGINT, signal.SIGTERM)


def cores() -> int:
    return len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count() or 1


@contextmanager
def ahead(
    work: Callable[[], Iterator[_Item]], *, worthwhile: bool = True
) -> Iterator[Iterator[_Item]]:
    """The items and errors of `work()`, made in a worker where that is safe and useful.

    So the work must pickle, and must say all that it has to say in its items.
    """
    with through(partial(_unfed, work), iter(()), worthwhile=worthwhile) as items:
        yield items


def _unfed(work: Callable[[], Iterator[_Item]], _: object) -> Iterator[_Item]:
    return work()


@contextmanager
def through(
    work: Callable[[Iterator[_Input]], Iterator[_Item]],
    inputs: Iterator[_Input],
    *,
    worthwhile: bool = True,
) -> Iterator[Iterator[_Item]]:
    """Like `ahead`, for work on inputs that are made here, and so may use the database."""
    with ExitStack() as cleanup:
        pipe = None
        # A host program's threads are not to be disturbed, and a daemon may have no children.
        if worthwhile and cores() > 1 and threading.active_count() == 1:
            with suppress(OSError):  # short of memory or of processes, and one core will do
                pipe = None if current_process().daemon else _start(work, cleanup)
        yield work(inputs) if pipe is None else _received(pipe, inputs)


def _start(work: Callable[..., Iterator[object]], cleanup: ExitStack) -> Any:
    # Forking saves a start-up, but a library's native thread could hold a lock for ever.
    is_alone = len(list(Path("/proc/self/task").glob("*"))) == 1
    may_fork = is_alone and get_start_method(allow_none=True) in (None, "fork")
    context = get_context("fork") if may_fork else get_context("spawn")
    ours, theirs = context.Pipe()
    cleanup.callback(ours.close)
    worker = context.Process(target=_serve, args=(work, theirs), daemon=True)
    if not may_fork and sys.platform != "win32":
        resource_tracker.ensure_running()  # now, as starting it lets the signals in again
    with closing(theirs), _undisturbed():
        worker.start()
        cleanup.callback(worker.join)
        cleanup.callback(worker.kill)
    return ours


@contextmanager
def _undisturbed() -> Iterator[None]:
    """A worker starts deaf to Ctrl-C, and blind to the user's script, which it would run again."""
    with ExitStack() as undo:
        undo.callback(set_start_method, get_start_method(allow_none=True), force=True)
        undo.callback(sys.modules.update, __main__=sys.modules["__main__"])
        sys.modules["__main__"] = ModuleType("__main__")
        if sys.platform != "win32":
            mask = signal.pthread_sigmask(signal.SIG_BLOCK, _STOPS)
            undo.callback(signal.pthread_sigmask, signal.SIG_SETMASK, mask)
        yield


def _serve(work: Callable[..., Iterator[object]], pipe: Any) -> None:
    gc.freeze()  # the parent's garbage may hold a connection, which is not ours to close
    for stop in _STOPS:
        signal.signal(stop, signal.SIG_IGN)  # the parent decides, and ends this process
    threading.Thread(target=_end_with_parent, daemon=True).start()

    def ask() -> object:
        pipe.send((_MORE, None))
        return pipe.recv()

    with suppress(OSError):  # the parent is gone
        try:
            for item in work(iter(ask, None)):
                pipe.send((_ITEM, item))
            pipe.send((_END, None))
        except Exception as error:  # noqa: BLE001 (the parent raises it)
            pipe.send((_ERROR, error))


def _end_with_parent() -> None:
    if parent := parent_process():
        parent.join()
        os._exit(0)


def _received(pipe: Any, inputs: Iterator[object]) -> Iterator[Any]:
    """An input is made only once the last is dealt with, so that errors come in their order."""
    while True:
        with _worker_alive():
            kind, item = pipe.recv()
        if kind == _END:
            return
        if kind == _ERROR:
            raise item
        if kind == _ITEM:
            yield item
        else:
            item = next(inputs, None)
            with _worker_alive():
                pipe.send(item)


@contextmanager
def _worker_alive() -> Iterator[None]:
    try:
        yield
    except (EOFError, OSError):
        remedy = "Check that the machine has memory to spare, and run the command again."
        raise Unavailable(Problem("a helper process was ended early", remedy)) from None
