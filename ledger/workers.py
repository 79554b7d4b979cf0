"""Running generators ahead of their consumer, in other processes."""

import gc
import os
import signal
import sys
import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, closing, contextmanager, suppress
from itertools import chain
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

from domain.accounting.flows import FLOWS
from domain.entries.actions import ACTIONS
from domain.events import EVENT_TYPES
from domain.games import GAMES
from domain.problems import Problem, Unavailable
from projections.models import READ_MODELS

_Item = TypeVar("_Item")
# It must pickle, and must say all that it has to say in its items.
Work = Callable[[], Iterator[_Item]]
_ITEM, _ERROR, _END = range(3)
_STOPS = (signal.SIGINT, signal.SIGTERM)
_SECONDS_TO_GET_READY = 5


def cores() -> int:
    return len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count() or 1


@contextmanager
def ahead(work: Work[_Item], *, worthwhile: bool = True) -> Iterator[Iterator[_Item]]:
    """The items and errors of `work()`, made in a worker where that is safe and useful."""
    with workers([work] if worthwhile else []) as started:
        yield started[0] if started else work()


@contextmanager
def workers(works: Sequence[Work[_Item]]) -> Iterator[list[Iterator[_Item]]]:
    """Each work's items, from a process of its own. Empty if the caller must do without.

    A worker is ready once its `work()` has returned, if it knows all that is registered here. One
    that is spawned will not know a game or a read model that the user's own program has added.
    """
    # A host program's threads are not to be disturbed, and a daemon may have no children.
    if works and cores() > 1 and threading.active_count() == 1 and not current_process().daemon:
        with ExitStack() as cleanup:
            try:
                pipes = [_start(work, cleanup) for work in works]
                are_ready = all(
                    pipe.poll(_SECONDS_TO_GET_READY) and pipe.recv() == (_ITEM, _registered())
                    for pipe in pipes
                )
            except (EOFError, OSError):  # short of memory or of processes, and one core will do
                are_ready = False
            if are_ready:
                yield list(map(_received, pipes))
                return
    yield []


def _registered() -> set[str]:
    return {*EVENT_TYPES, *ACTIONS, *FLOWS, *GAMES, *READ_MODELS}


def _start(work: Work[object], cleanup: ExitStack) -> Any:
    # Forking saves a start-up, but a library's native thread could hold a lock for ever.
    is_alone = sys.platform == "linux" and len(list(Path("/proc/self/task").glob("*"))) == 1
    may_fork = is_alone and get_start_method(allow_none=True) in (None, "fork")
    context = get_context("fork") if may_fork else get_context("spawn")
    ours, theirs = context.Pipe()
    cleanup.callback(ours.close)
    worker = context.Process(target=_serve, args=(work, theirs, gc.get_threshold()), daemon=True)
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


def _serve(work: Work[object], pipe: Any, gc_threshold: tuple[int, int, int]) -> None:
    gc.set_threshold(*gc_threshold)
    gc.freeze()  # the parent's garbage may hold a connection, which is not ours to close
    for stop in _STOPS:
        signal.signal(stop, signal.SIG_IGN)  # the parent decides, and ends this process
    threading.Thread(target=_end_with_parent, daemon=True).start()
    with suppress(OSError):  # the parent is gone
        try:
            for item in chain([_registered()], work()):
                pipe.send((_ITEM, item))
            pipe.send((_END, None))
        except Exception as error:  # noqa: BLE001 (the parent raises it)
            pipe.send((_ERROR, error))


def _end_with_parent() -> None:
    if parent := parent_process():
        parent.join()
        os._exit(0)


def _received(pipe: Any) -> Iterator[Any]:
    while True:
        try:
            kind, item = pipe.recv()
        except (EOFError, OSError):
            remedy = "Check that the machine has memory to spare, and run the command again."
            raise Unavailable(Problem("a helper process was ended early", remedy)) from None
        if kind == _END:
            return
        if kind == _ERROR:
            raise item
        yield item
