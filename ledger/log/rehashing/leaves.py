"""Hashing stored rows again."""

from collections.abc import Sequence
from hashlib import sha256
from operator import itemgetter
from typing import Any

from ledger.log.log import StoredRow, leaf, log_damage
from ledger.log.merkle import leaf_hash

_ROW_TYPES = [int, str, int, str, bytes, bytes]
_POSITION, _STORED_HASH = itemgetter(0), itemgetter(5)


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
    in_order = list(map(_POSITION, page)) == list(range(first, first + len(page)))
    if not (hashes and in_order and hashes == list(map(_STORED_HASH, page))):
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
    if leaf_hash(leaf(*row[:5])) != row[5]:
        raise log_damage(position, "the event is not what was hashed here", row[1])
