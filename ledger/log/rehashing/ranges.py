"""Going through the log in ranges, which workers read and hash for themselves.

A range starts from the stored tree's edge, and ends at the edge that its own bytes give. Each must
start where the last one ended, so together they prove as much as one pass from the first event.
"""

from collections.abc import Callable, Generator, Iterator
from contextlib import ExitStack
from functools import partial
from itertools import pairwise, takewhile
from multiprocessing.util import Finalize
from typing import Generic, NamedTuple, TypeVar

from domain.problems import LedgerError
from ledger.log.databases.connection import Connection, Head
from ledger.log.log import EVENTS_TABLE, Log, StoredRow
from ledger.log.merkle import Frontier
from ledger.log.recorder import LogRecorder
from ledger.log.rehashing.hashes import check_end, check_start, range_damage, rehashed_range
from ledger.log.tree import stored_frontier
from ledger.progress import Progress
from ledger.workers import cores, in_workers
from projections.store.read_model import PART_EVENTS

RANGE_EVENTS = PART_EVENTS  # the totals are stored at each part's end in any case
_MOST_WORKERS = 6  # more would only wait for the one process that stores their results

_Item = TypeVar("_Item")
# Given a range's checked pages, and the position before them. It must pickle.
Job = Callable[[Iterator[list[StoredRow]], int], Iterator[_Item]]


class _Range(NamedTuple):
    after: int
    until: int


class _Outcome(NamedTuple, Generic[_Item]):
    start: bytes
    end: Frontier
    items: list[_Item]
    error: LedgerError | None  # which came after those items


def over_ranges(
    log: Log, job: Job[_Item], progress: Progress, until: int | None = None
) -> Generator[_Item, None, None]:
    """The job's items for the whole log, or up to a position, in order. So are its errors."""
    until = log.head.position if until is None else until
    check_start(log)
    ranges = _ranges(log, until)
    count = min(cores(), len(ranges), _MOST_WORKERS) if len(ranges) > 1 else 0
    prepare = partial(_reopen, log.db.reopener(), log.head, job)
    with in_workers(ranges, prepare, partial(_work, log, job), count) as outcomes:
        reached = Frontier()
        for span, outcome in zip(ranges, outcomes, strict=True):
            if outcome.start != reached.packed and not outcome.error:
                raise range_damage(log.db, 1, span.after, "it changed while it was being read")
            yield from outcome.items
            if outcome.error:
                raise outcome.error
            reached = outcome.end
            progress(span.until, until)
    if until == log.head.position:
        check_end(log, reached, is_whole=True)


def _ranges(log: Log, until: int) -> list[_Range]:
    """Each starts at a heading, so that no booking is split."""
    before_next_heading = (
        f"SELECT notification_id - 1 FROM {EVENTS_TABLE} WHERE notification_id >= ?"
        " AND SUBSTR(topic, 1, 5) = 'Entry' ORDER BY notification_id LIMIT 1"
    )
    starts = range(RANGE_EVENTS, until, RANGE_EVENTS)
    found = (log.db.value(before_next_heading, start) for start in starts)
    edges = sorted({0, *(edge for edge in takewhile(bool, found) if edge < until)})
    return list(map(_Range._make, pairwise([*edges, until])))


def _reopen(
    reopen: Callable[[], Connection], head: Head, job: Job[_Item]
) -> Callable[[_Range], _Outcome[_Item]]:
    """Give a worker a snapshot of its own, until it exits.

    The log only grows, so a later snapshot has the same events up to the parent's head.
    """
    db, cleanup = reopen(), ExitStack()
    db.wait_seconds = 0
    cleanup.callback(db.close)
    Finalize(None, cleanup.close, exitpriority=0)
    if cleanup.enter_context(db.reading()).position < head.position:
        raise db.replaced()
    return partial(_work, LogRecorder(db, head), job)


def _work(log: Log, job: Job[_Item], span: _Range) -> _Outcome[_Item]:
    start, frontier, items = b"", Frontier(), list[_Item]()
    try:
        with log.db.explaining():
            frontier = stored_frontier(log.db, span.after)
            start = frontier.packed
            items.extend(job(rehashed_range(log, frontier, span.until), span.after))
    except LedgerError as error:
        return _Outcome(start, frontier, items, error)
    return _Outcome(start, frontier, items, None)
