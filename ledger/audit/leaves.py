"""Hashing stored rows again. A long log is hashed on a second core, a page ahead of its reader."""

import io
import os
import pickle
from collections.abc import Generator, Iterator, Sequence
from contextlib import suppress
from hashlib import sha256
from typing import Any, BinaryIO

from ledger.proofs.merkle import Frontier, Node
from ledger.second_core import ahead
from ledger.store.application import StoredRow
from ledger.store.log import leaf, log_damage

# A page, the nodes that it completes, and the tree after it.
Hashed = tuple[list[StoredRow], list[Node], Frontier]
_ROW_TYPES = [int, str, int, str, bytes, bytes]


def leaf_hashes(page: Sequence[StoredRow], first: int) -> list[bytes]:
    """Each row's hash, provided that the rows run on from `first` and are as they were hashed."""
    try:
        # `leaf` is inlined, as this runs for every event. `| 0` lets only a whole number through.
        hashes = [
            sha256(f"\0{position}\t{entry}\t{version | 0}\t{topic}\t".encode() + state).digest()
            for position, entry, version, topic, state, _ in page
        ]
    except (TypeError, ValueError):
        hashes = []
    in_order = [row[0] for row in page] == list(range(first, first + len(page)))
    if not (hashes and in_order and hashes == [row[5] for row in page]):
        for position, row in enumerate(page, first):
            _check_row(row, position, page[position - first - 1] if position > first else None)
    return hashes


def _check_row(row: Any, position: int, previous: StoredRow | None) -> None:
    if [*map(type, row)] != _ROW_TYPES:
        entry = row[1] if isinstance(row[1], str) else None
        raise log_damage(position, "a stored value is missing or of the wrong type", entry)
    if row[0] < position:
        raise log_damage(row[0], "two events have this position", row[1])
    if row[0] > position:
        is_inside = previous is not None and previous[1] == row[1]
        what = "the event is" if row[0] == position + 1 else f"events up to {row[0] - 1} are"
        neighbour = "" if is_inside else f", before {row[1]}"
        raise log_damage(position, f"{what} missing{neighbour}", row[1] if is_inside else None)
    if sha256(b"\0" + leaf(*row[:5])).digest() != row[5]:
        raise log_damage(position, "the event is not what was hashed here", row[1])


def hashed_pages(
    pages: Iterator[list[StoredRow]], frontier: Frontier, *, is_long: bool
) -> Generator[Hashed, None, None]:
    """No page is given out before its hashes have been checked."""
    reading, writing = os.pipe()
    with os.fdopen(reading, "rb") as requests, os.fdopen(writing, "wb", buffering=0) as sender:
        answers = _answers(requests, sender, frontier)
        with ahead(answers, worthwhile=is_long) as received:
            if received is answers:  # there is no second core to be had
                for page in pages:
                    yield page, _extend(frontier, page), frontier
            else:
                requests.close()
                yield from _a_page_ahead(pages, sender, received)


def _extend(frontier: Frontier, page: Sequence[StoredRow]) -> list[Node]:
    return frontier.extend(leaf_hashes(page, frontier.size + 1))


def _answers(
    requests: BinaryIO, sender: BinaryIO, frontier: Frontier
) -> Iterator[tuple[list[Node], Frontier]]:
    """The other process's work. It never touches the database."""
    sender.close()  # so that the parent's death ends the requests
    while True:
        yield _extend(frontier, pickle.load(requests)), frontier


def _a_page_ahead(
    pages: Iterator[list[StoredRow]],
    sender: BinaryIO,
    answers: Iterator[tuple[list[Node], Frontier]],
) -> Iterator[Hashed]:
    def send(page: list[StoredRow] | None) -> None:
        unsent = memoryview(_pickled(page) if page else b"")
        with suppress(BrokenPipeError):  # waiting for the answer then says what happened
            while unsent:
                unsent = unsent[sender.write(unsent) :]

    send(page := next(pages, None))
    while page:
        nodes, frontier = next(answers)
        send(following := next(pages, None))
        yield page, nodes, frontier
        page = following


def _pickled(page: list[StoredRow]) -> bytes:
    content = io.BytesIO()
    pickler = pickle.Pickler(content, pickle.HIGHEST_PROTOCOL)
    pickler.fast = True  # rows share nothing, and looking for repeats would triple the time
    pickler.dump(page)
    return content.getvalue()
