"""Entries that came after their day had closed.

Such an entry changes revenue and tax, and nobody who signed the day saw it. So each file's entries
for each closed day are one row, until two people accept it. The row holds open the day on which the
entries were posted, and so no close can pass over them unseen.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence, Set
from hashlib import sha256
from typing import NamedTuple

from domain.money import dollars
from domain.rules.status.rows import StatusRow, row_id


class LateEntry(NamedTuple):
    """A hand, slip or count that one person booked for a closed day."""

    entry: str  # its id
    position: int  # in the log
    kind: str  # hand, fill, count...
    day: str  # the closed gaming day
    posting_day: str  # the open day whose figures it went into
    table_name: str | None
    cents: int | None  # a slip's amount
    file: str | None  # None if a program booked it
    file_sha256: str | None
    fingerprint: str | None  # of its content
    status: str = "live"  # or reversed, which takes two people


def late_entries(entries: Iterable[LateEntry], accepted_ids: Set[str]) -> Iterator[StatusRow]:
    files: dict[tuple[str, str | None, str | None], list[LateEntry]] = defaultdict(list)
    for entry in sorted(entries, key=lambda entry: entry.position):
        files[entry.day, entry.file, entry.file_sha256].append(entry)
    for of_file in files.values():
        name, unaccepted = _since_last_acceptance(of_file, accepted_ids)
        if standing := [entry for entry in unaccepted if entry.status == "live"]:
            yield _row(name, standing)


def _since_last_acceptance(
    entries: Sequence[LateEntry], accepted_ids: Set[str]
) -> tuple[str, list[LateEntry]]:
    """The row's id, and the entries that no acceptance covers.

    The id covers all that has come so far, so a further entry makes a new row. It covers reversed
    entries too, so that reversing one does not bring an accepted row back.
    """
    so_far, name, unaccepted = sha256(), "", []
    for entry in entries:
        so_far.update(f"{entry.entry}\0{entry.fingerprint}\0".encode())
        name = row_id("E", entry.day, entry.file, so_far.hexdigest())
        unaccepted.append(entry)
        if name in accepted_ids:
            unaccepted.clear()
    return name, unaccepted


def _row(name: str, entries: Sequence[LateEntry]) -> StatusRow:
    first = entries[0]
    numbers = Counter(entry.kind for entry in entries)
    amounts: Counter[str] = Counter()
    for entry in entries:
        amounts[entry.kind] += entry.cents or 0
    what = ", ".join(
        f"{number:,} {kind}{'s' * (number > 1)}"
        + (f" of {dollars(amounts[kind]):,}" if amounts[kind] else "")
        for kind, number in numbers.items()
    )
    if len(entries) == 1:
        what += f" ({first.entry})"
    source = f"in {first.file}" if first.file else "from a program"
    is_one_table = all(entry.table_name == first.table_name for entry in entries)
    return StatusRow(
        name,
        first.day,
        first.table_name if is_one_table else None,
        # A sum of fills and credits, say, would mean nothing.
        (amounts[first.kind] or None) if len(numbers) == 1 else None,
        f"{what} came {source} after the day had closed, and went into {first.posting_day}",
        advice="check the paper, and then accept this row or reverse what is wrong",
    )
