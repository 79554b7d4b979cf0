"""The log in each format, written as it is read, so that its length costs no memory."""

import pickle
import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from decimal import Decimal
from functools import partial
from itertools import islice
from tempfile import TemporaryFile
from typing import IO, Any

from cli.render.screen import Screen
from ledger import Column, Report
from ledger.frontend import (
    Kind,
    Value,
    csv_lines,
    json_array,
    json_lines,
    person_words,
    refusal,
    wrap,
)

Row = Mapping[str, Value]
_KINDS: dict[str, Kind] = {
    "position": "count", "type": "text", "time": "time", "table": "text", "hand": "text",
    "player": "text", "amount": "money", "cards": "text", "detail": "text", "day": "day",
    "posting_day": "day", "entry": "text", "version": "count", "recorded_at": "time", "by": "text",
    "login": "text", "approval": "text",
}  # fmt: skip
COLUMNS = [Column(name, kind) for name, kind in _KINDS.items()]
_WRITERS: dict[str, Callable[[Iterable[Row]], Iterator[str]]] = {
    "json": json_array,
    "jsonl": json_lines,
    "csv": partial(csv_lines, COLUMNS),
    "excel-csv": partial(csv_lines, COLUMNS, for_excel=True),
}
_ROWS_A_CHUNK = 2000
_TYPE_WIDTH = 18
_NARROWEST_TEXT = 24


def event_chunks(rows: Iterable[Row], form: str, screen: Screen) -> Iterator[bytes]:
    if form == "xlsx":
        yield _workbook(rows)
        return
    text = _WRITERS.get(form)
    pieces = text(rows) if text else _table(rows, screen)
    for chunk in _chunks(pieces):
        yield "".join(chunk).encode("utf-8" if text else screen.encoding)


def _chunks(items: Iterable[Any]) -> Iterator[list[Any]]:
    remaining = iter(items)
    while chunk := list(islice(remaining, _ROWS_A_CHUNK)):
        yield chunk


def _table(rows: Iterable[Row], screen: Screen) -> Iterator[str]:
    """An entry's id heads its events, since there is no room for the id on every line."""
    entry = None
    for row in rows:
        if row["entry"] != entry:
            yield ("\n" if entry else "") + screen.bold(screen.showable(str(row["entry"]))) + "\n"
            entry = row["entry"]
        lead = f"{row['position']:>8}  {row['type']:<{_TYPE_WIDTH}}  "
        room = max(screen.width - len(lead), _NARROWEST_TEXT)
        for line in wrap(screen.showable(_gist(row)), room):
            yield (lead + line).rstrip() + "\n"
            lead = " " * len(lead)
    if entry is None:
        yield "No events match.\n"


def _gist(row: Row) -> str:
    amount, time = row["amount"], row["time"]
    parts = [
        time and str(time)[11:19],
        row["player"],
        f"{amount:,f}" if isinstance(amount, Decimal) else None,
        row["cards"],
        row["detail"],
    ]
    if str(row["type"]).startswith("Entry"):
        person = person_words(str(row["by"]), str(row["login"] or ""))
        parts = [f"by {person} at {str(row['recorded_at'])[:19]}Z;", _without_digests(row)]
        parts.append(row["approval"] and f"(the approval was {row['approval']})")
    return "  ".join(str(part) for part in parts if part)


def _without_digests(heading: Row) -> str:
    """Digests are too long to read on a screen. Every other format has them."""
    return re.sub(r"; (fingerprint=1:|file_sha256=)[0-9a-f]{32,64}", "", str(heading["detail"]))


def _workbook(rows: Iterable[Row]) -> bytes:
    from ledger.frontend import MOST_ROWS, workbook_bytes

    with TemporaryFile() as file:
        spooled = _Spool(islice(rows, MOST_ROWS + 1), file)
        if len(spooled) > MOST_ROWS:
            cause = f"there are more events than the {MOST_ROWS:,} that a worksheet holds"
            raise refusal(cause, "Choose a shorter period, or use --format csv.")
        return workbook_bytes(Report("Events", COLUMNS, spooled))


class _Spool(Sequence[Row]):
    """Rows kept in a nameless temporary file, since a workbook reads them more than once."""

    def __init__(self, rows: Iterable[Row], file: IO[bytes]) -> None:
        self._file = file
        self._starts = []
        self._length = 0
        for chunk in _chunks(rows):
            self._starts.append(file.tell())
            self._length += len(chunk)
            pickle.dump(chunk, file)

    def __len__(self) -> int:
        return self._length

    def __iter__(self) -> Iterator[Row]:
        for start in self._starts:
            self._file.seek(start)
            yield from pickle.load(self._file)

    def __getitem__(self, index: Any) -> Any:
        return list(self)[index]
