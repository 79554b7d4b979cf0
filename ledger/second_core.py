"""Running a generator ahead of its consumer, on another core."""

import gc
import io
import os
import pickle
import select
import signal
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any, BinaryIO, NoReturn, TypeVar

from domain.problems import Problem, Unavailable

_Input = TypeVar("_Input")
_Item = TypeVar("_Item")
_ITEM, _ERROR, _END = range(3)


class _InputFailed(Exception):
    """Stands in, in the child, for the error that the parent met and has kept."""


@contextmanager
def ahead(items: Iterator[_Item], *, worthwhile: bool = True) -> Iterator[Iterator[_Item]]:
    """The same items and errors, made in a forked process where that is safe and useful.

    So the generator must not use the database, and must say all that it has to say in its items.
    """
    with through(lambda _: items, iter(()), worthwhile=worthwhile) as received:
        yield received


@contextmanager
def through(
    work: Callable[[Iterator[_Input]], Iterator[_Item]],
    inputs: Iterator[_Input],
    *,
    worthwhile: bool = True,
) -> Iterator[Iterator[_Item]]:
    """Like `ahead(work(inputs))`, but the inputs are made here, and so may use the database."""
    started = _fork(work) if worthwhile and _can_fork() else None
    if started is None:
        yield work(inputs)
        return
    child, requests, answers = started
    try:
        with requests, answers:
            yield _exchange(inputs, requests, answers)
    finally:
        with suppress(ProcessLookupError, ChildProcessError):
            os.kill(child, signal.SIGKILL)
            os.waitpid(child, 0)


def _can_fork() -> bool:
    # Another thread could hold a lock that the child would then wait on for ever. The kernel is
    # asked, because `threading` does not know of a library's native threads.
    threads = len(list(Path("/proc/self/task").glob("*")))
    return sys.platform == "linux" and threads == 1 and len(os.sched_getaffinity(0)) > 1


def _fork(work: Callable[[Any], Iterator[object]]) -> tuple[int, BinaryIO, BinaryIO] | None:
    (their_requests, requests), (answers, their_answers) = _wide_pipe(), _wide_pipe()
    try:
        child = os.fork()
    except OSError:  # short of memory or of processes, and one core will do
        child = None
    unused = (requests, answers) if child == 0 else (their_requests, their_answers)
    for end in unused:  # so that either side's death breaks the pipes
        os.close(end)
    if child == 0:
        _serve(work, their_requests, their_answers)
    if child is None:
        os.close(requests)
        os.close(answers)
        return None
    os.set_blocking(requests, False)
    return child, os.fdopen(requests, "wb", buffering=0), os.fdopen(answers, "rb")


def _wide_pipe() -> tuple[int, int]:
    """With room for a few items, so that neither side waits on each one."""
    from fcntl import F_SETPIPE_SZ, fcntl

    reading, writing = os.pipe()
    with suppress(OSError):
        fcntl(writing, F_SETPIPE_SZ, 1 << 20)
    return reading, writing


def _serve(work: Callable[[Any], Iterator[object]], requests: int, answers: int) -> NoReturn:
    try:
        gc.freeze()  # the parent's garbage may hold a connection, which is not ours to close
        for stop in (signal.SIGINT, signal.SIGTERM):
            signal.signal(stop, signal.SIG_IGN)  # the parent decides, and ends this process
        with os.fdopen(requests, "rb") as asked, os.fdopen(answers, "wb") as pipe:
            try:
                for item in work(_received(asked)):
                    pipe.write(pickle.dumps((_ITEM, item), pickle.HIGHEST_PROTOCOL))
                    pipe.flush()
                pickle.dump((_END, None), pipe)
            except Exception as error:  # noqa: BLE001 (the parent raises it)
                pickle.dump((_ERROR, error), pipe)
    finally:
        os._exit(0)  # with no clean-up, for the transaction and the files are the parent's


def _exchange(inputs: Iterator[object], requests: BinaryIO, answers: BinaryIO) -> Iterator[Any]:
    """Sends inputs whenever no answer is waiting. An input's error is raised in its turn."""
    failures: list[Exception] = []
    messages, unsent = _messages(inputs, failures), memoryview(b"")
    pipes = select.poll()
    pipes.register(answers, select.POLLIN)
    pipes.register(requests, select.POLLOUT)

    def send_until_answered() -> None:
        nonlocal unsent
        with suppress(BrokenPipeError):  # the answer then says what happened
            while answers.fileno() not in dict(pipes.poll()):
                if not (unsent := unsent or memoryview(next(messages, b""))):
                    return
                unsent = unsent[requests.write(unsent) or 0 :]

    try:
        yield from _received(answers, before_each=send_until_answered)
    except _InputFailed:
        raise failures[0] from None


def _messages(inputs: Iterator[object], failures: list[Exception]) -> Iterator[bytes]:
    try:
        for item in inputs:
            content = io.BytesIO()
            pickler = pickle.Pickler(content, pickle.HIGHEST_PROTOCOL)
            pickler.fast = True  # stored rows share nothing, and looking would triple the time
            pickler.dump((_ITEM, item))
            yield content.getvalue()
    except Exception as error:  # noqa: BLE001 (raised once earlier inputs have been answered)
        failures.append(error)
        yield pickle.dumps((_ERROR, _InputFailed()))
    else:
        yield pickle.dumps((_END, None))


def _received(pipe: BinaryIO, before_each: Callable[[], None] = lambda: None) -> Iterator[Any]:
    while True:
        before_each()
        try:
            kind, item = pickle.load(pipe)
        except (EOFError, pickle.UnpicklingError):
            remedy = "Check that the machine has memory to spare, and run the command again."
            raise Unavailable(Problem("a helper process was ended early", remedy)) from None
        if kind == _END:
            return
        if kind == _ERROR:
            raise item
        yield item
