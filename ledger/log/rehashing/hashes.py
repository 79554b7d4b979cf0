"""Reading the log while working every hash out again from the stored bytes."""

from collections.abc import Generator, Iterator, Sequence

from domain.problems import Damaged, Problem
from ledger.log.databases.connection import RESTORE, Connection, Head
from ledger.log.log import EVENTS_TABLE, Log, StoredRow, log_damage
from ledger.log.merkle import HASH_BYTES, STORED_HEIGHT, Frontier, Node
from ledger.log.recorder import LogRecorder
from ledger.log.rehashing.leaves import leaf_hashes
from ledger.log.tree import peaks_of, positions, stored_frontier
from ledger.progress import Progress

Since = tuple[int, str]  # a position, and the root there in hex


def open_log(db: Connection, head: Head) -> LogRecorder:
    """The log, for a replay or a proof."""
    if missing := {EVENTS_TABLE, "tree_nodes"} - db.table_names():
        raise log_damage(1, f"the table {min(missing)} is gone")
    return LogRecorder(db, head)


def rehash(log: Log, progress: Progress, since: Since | None = None) -> bytes:
    """The log's root, once its bytes have been shown to give it."""
    for _ in rehashed_pages(log, progress, since):
        pass
    return log.frontier.root


def rehashed_pages(
    log: Log, progress: Progress, since: Since | None = None
) -> Generator[list[StoredRow], None, None]:
    """Pages that agree with their leaf hashes and the tree. The head is checked after the last."""
    frontier = frontier_at(log, since) if since else Frontier()
    start = frontier.size
    check_start(log)
    for page in rehashed_range(log, frontier, log.head.position):
        yield page
        progress(frontier.size - start, log.head.position - start)
    check_end(log, frontier, is_whole=not start)


def rehashed_range(log: Log, frontier: Frontier, until: int) -> Iterator[list[StoredRow]]:
    """Checked pages from the frontier, which grows with them, to a position."""
    for page in _readable_pages(log, frontier.size, until):
        _compare_nodes(log.db, frontier.extend(leaf_hashes(page, frontier.size + 1)))
        yield page
    if (size := frontier.size) != until:
        leaf_hashes(log.rows(size, log.head.position, 1), size + 1)  # which says what is missing
        raise log_damage(size + 1, f"it should end at {log.head.position} and ends at {size}")


def _readable_pages(log: Log, after: int, until: int) -> Iterator[list[StoredRow]]:
    try:
        for page in log.pages(after, until):
            yield page
            after += len(page)
    except log.db.driver_error as error:
        if "decode" not in str(error):
            raise
        # SQLite will store text that is not UTF-8, and its driver then gives up the whole page.
        try:
            while rows := log.rows(after, until, 1):
                yield rows
                after += 1
        except log.db.driver_error:
            raise log_damage(after + 1, "a stored value is not text") from None


def frontier_at(log: Log, since: Since) -> Frontier:
    """The stored tree's edge there, provided that it still gives that root."""
    position, root = since
    if position > log.head.position:
        cause = f"it ends at {log.head.position}, and had reached {position} when last verified"
        raise log_damage(log.head.position + 1, cause)
    frontier = stored_frontier(log.db, position)
    if frontier.root.hex() != root.lower():
        cause = "it no longer has the root that it had when last verified"
        raise range_damage(log.db, 1, position, cause)
    return frontier


def _compare_nodes(db: Connection, nodes: Sequence[Node]) -> None:
    """The lowest nodes come first, so the narrowest range is the one reported."""
    for height in dict.fromkeys(node[0] for node in nodes):
        level = [node for node in nodes if node[0] == height]
        statement = (
            "SELECT number, hash FROM tree_nodes WHERE height = ? AND number BETWEEN ? AND ?"
        )
        stored: dict[int, bytes] = dict(db.rows(statement, height, level[0][1], level[-1][1]))
        for _, index, digest in level:
            if stored.get(index) != digest:
                raise _node_damage(db, height, index, "the tree")


def check_end(log: Log, frontier: Frontier, *, is_whole: bool) -> None:
    """The head must agree with the frontier that the events gave, and nothing may lie beyond."""
    db, size = log.db, frontier.size
    beyond = f"SELECT * FROM {EVENTS_TABLE} WHERE notification_id > ? ORDER BY 1 LIMIT 1"
    for position, entry, *_ in db.rows(beyond, size):
        raise log_damage(position, f"the event was added after the log's end at {size}", entry)
    stored, computed = log.frontier.packed, frontier.packed
    for number, (height, index) in enumerate(peaks_of(size)):
        peak = slice(number * HASH_BYTES, (number + 1) * HASH_BYTES)
        if stored[peak] != computed[peak]:
            raise _node_damage(db, height, index, "the log's head")
    if is_whole:
        _refuse_surplus(db, size)


def check_start(log: Log) -> None:
    statement = f"SELECT * FROM {EVENTS_TABLE} WHERE notification_id < 1 ORDER BY 1 LIMIT 1"
    for position, entry, *_ in log.db.rows(statement):
        raise log_damage(position, "the event was added before the log's start", entry)


def _refuse_surplus(db: Connection, size: int) -> None:
    """Reading by position passes over a row with none, and over a node with no events under it."""
    nodes = sum(size >> height for height in range(STORED_HEIGHT, size.bit_length()))
    for table, due in ((EVENTS_TABLE, size), ("tree_nodes", nodes)):
        if (held := db.value(f"SELECT COUNT(*) FROM {table}")) != due:
            raise log_damage(size + 1, f"{table} has {held} rows, and a log this long has {due}")


def _node_damage(db: Connection, height: int, index: int, holder: str) -> Damaged:
    cause = f"the events do not give the hash that {holder} holds for them"
    return range_damage(db, (index << height) + 1, (index + 1) << height, cause)


def range_damage(db: Connection, first: int, last: int, cause: str) -> Damaged:
    statement = f"SELECT originator_id FROM {EVENTS_TABLE} WHERE notification_id = ?"
    start, end = db.value(statement, first), db.value(statement, last)
    entries = f"entry {start}" if start == end else f"entries {start} to {end}"
    where = f"{positions(first, last)} ({entries})"
    return Damaged(Problem(f"the log is damaged at {where}: {cause}", RESTORE))
