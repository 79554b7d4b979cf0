"""Long work on the machine's other cores, through the standard library's process pool."""

import gc
import multiprocessing
import os
import signal
import sys
import threading
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import BrokenExecutor, Future, ProcessPoolExecutor
from contextlib import ExitStack, contextmanager, suppress
from functools import partial
from itertools import islice, repeat, takewhile
from pathlib import Path
from types import ModuleType
from typing import Any, TypeVar

from domain.accounting.flows import FLOWS
from domain.entries.actions import ACTIONS
from domain.events import EVENT_TYPES
from domain.games import GAMES
from domain.problems import Problem, Unavailable
from projections.models import READ_MODELS

_Task = TypeVar("_Task")
_Result = TypeVar("_Result")
_TASKS_AHEAD_A_WORKER = 3  # keeps the workers busy, and bounds the results that wait in memory
_STOPS = (signal.SIGINT, signal.SIGTERM)
_do_task: Callable[[Any], Any] | None = None  # in a worker that is ready


class _NotReady(Exception):
    """A worker could not prepare, so its parent must do the task."""


def cores() -> int:
    return len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count() or 1


@contextmanager
def in_workers(
    tasks: Iterable[_Task],
    prepare: Callable[[], Callable[[_Task], _Result]],
    do_here: Callable[[_Task], _Result],
    count: int,
) -> Iterator[Iterator[_Result]]:
    """Each task's result, in order.

    Each of `count` workers calls `prepare` once, for the function that does a task. `do_here`
    does a task in this process instead, wherever a worker cannot be had.
    """
    # A host program's threads are not to be disturbed, and a daemon may have no children.
    is_safe = threading.active_count() == 1 and not multiprocessing.current_process().daemon
    with ExitStack() as cleanup:
        pool = None
        if count and cores() > 1 and is_safe:
            with suppress(OSError, BrokenExecutor):  # short of memory, and one core will do
                pool = _start_pool(prepare, count, cleanup)
        yield _results(pool, count, iter(tasks), do_here) if pool else map(do_here, tasks)


@contextmanager
def ahead(
    work: Callable[[], Iterator[_Result]], *, worthwhile: bool = True
) -> Iterator[Iterator[_Result]]:
    """The items of the generator `work()`, made in a worker before they are needed."""
    prepare = partial(_stepping_through, work)
    with in_workers(repeat(None), prepare, prepare(), int(worthwhile)) as steps:
        yield (item for [item] in takewhile(bool, steps))


def _stepping_through(work: Callable[[], Iterator[_Result]]) -> Callable[[None], list[_Result]]:
    items = work()
    return lambda _: list(islice(items, 1))


def _start_pool(prepare: Callable[[], Any], count: int, cleanup: ExitStack) -> ProcessPoolExecutor:
    # Forking saves a start-up, but a library's native thread could hold a lock for ever.
    is_alone = sys.platform == "linux" and len(list(Path("/proc/self/task").glob("*"))) == 1
    start_method = multiprocessing.get_start_method(allow_none=True)
    may_fork = is_alone and start_method in (None, "fork")
    context = multiprocessing.get_context("fork" if may_fork else "spawn")
    settings = prepare, _registered(), gc.get_threshold()
    pool = ProcessPoolExecutor(count, context, _begin_work, settings)
    cleanup.callback(pool.shutdown, cancel_futures=True)
    # A worker starts deaf to Ctrl-C, and blind to the user's script, which it would run again.
    with ExitStack() as undo:
        undo.callback(multiprocessing.set_start_method, start_method, force=True)
        undo.callback(sys.modules.update, __main__=sys.modules["__main__"])
        sys.modules["__main__"] = ModuleType("__main__")
        if sys.platform != "win32":
            mask = signal.pthread_sigmask(signal.SIG_BLOCK, _STOPS)
            undo.callback(signal.pthread_sigmask, signal.SIG_SETMASK, mask)
        for _ in range(count):  # the pool starts a worker when it is given a task
            pool.submit(os.getpid)
    return pool


def _results(
    pool: ProcessPoolExecutor,
    count: int,
    tasks: Iterator[_Task],
    do_here: Callable[[_Task], _Result],
) -> Iterator[_Result]:
    waiting: deque[tuple[_Task, Future[_Result]]] = deque()
    try:
        while True:
            more = islice(tasks, count * _TASKS_AHEAD_A_WORKER - len(waiting))
            waiting += [(task, pool.submit(_work_on, task)) for task in more]
            if not waiting:
                return
            task, future = waiting.popleft()
            yield do_here(task) if type(future.exception()) is _NotReady else future.result()
    except BrokenExecutor:
        remedy = "Check that the machine has memory to spare, and run the command again."
        raise Unavailable(Problem("a helper process was ended early", remedy)) from None


def _registered() -> set[str]:
    return {*EVENT_TYPES, *ACTIONS, *FLOWS, *GAMES, *READ_MODELS}


def _begin_work(
    prepare: Callable[[], Any], registered: set[str], gc_threshold: tuple[int, int, int]
) -> None:
    global _do_task
    gc.set_threshold(*gc_threshold)
    gc.freeze()  # the parent's garbage may hold a connection, which is not ours to close
    for stop in _STOPS:
        signal.signal(stop, signal.SIG_IGN)  # the parent decides when to stop
    threading.Thread(target=_end_with_parent, daemon=True).start()
    # A spawned worker does not know a game or a read model that the user's program has added.
    with suppress(Exception):
        _do_task = prepare() if _registered() == registered else None


def _work_on(task: object) -> Any:
    if _do_task is None:
        raise _NotReady
    return _do_task(task)


def _end_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(0)
