"""An entry's id and its fingerprint, by which an import recognises what it has seen before.

The same id with the same fingerprint is a duplicate. The same id with another fingerprint is a
conflict.
"""

from collections.abc import Mapping, Sequence
from hashlib import sha256

from msgspec.structs import astuple, replace

from domain.counts import count_id
from domain.entries.entries import COUNT_CELLS, SIGNERS, Count, Entry, Hand, Row, Slip, rows_in
from domain.entries.rows import dealer_of
from domain.ids import entry_id, hand_entry_id, id_key, label_key
from domain.money import dollars

_FIELDS = ("time", "action", "player", "amount", "cards", "dealer", "ref")


def digest(content: str) -> str:
    """A versioned fingerprint of normalised content."""
    return "1:" + sha256(content.encode()).hexdigest()[:32]


def fingerprint(entry: Entry) -> str:
    if isinstance(entry, Count):
        usual_cells = [str(entry.cells.get(cell)) for cell in COUNT_CELLS]
        others = [
            f"{cell}={entry.cells[cell]}" for cell in sorted(entry.cells.keys() - COUNT_CELLS)
        ]
        return digest("\0".join(usual_cells + others))
    rows = rows_in(entry)
    usual = dealer_of(rows)
    lines = [
        f"{row.at}\0{row.action}\0{row.player}\0{row.amount}\0{row.cards}"
        f"\0{row.dealer or usual}\0{row.ref and label_key(row.ref)}"
        for row in rows
    ]
    if isinstance(entry, Slip):
        lines += content_details(entry.details)
    # Case-folding the whole text once is far quicker than folding each id in it.
    return digest(id_key.__wrapped__("\0".join((entry.table, *lines))))


def content_details(details: Mapping[str, str]) -> list[str]:
    """The further cells that tell one slip from another. Who signed it is not among them."""
    return [
        cell if column == "tender" else f"{column}={id_key(cell)}"
        for column, cell in sorted(details.items())
        if column not in SIGNERS
    ]


def identify(entry: Entry) -> tuple[str, str]:
    """The entry's id and its fingerprint."""
    content = fingerprint(entry)
    return _id(entry, content), content


def _id(entry: Entry, content: str) -> str:
    match entry:
        case Hand():
            return hand_entry_id(entry.table, entry.day, entry.label)
        case Count():
            return count_id(entry.table, entry.day, entry.shift)
        case Slip(row=row) if row.ref:
            return entry_id(
                row.action, *scope_of(entry, entry.table, entry.day), label_key(row.ref)
            )
        case Slip(row=row):
            return entry_id(row.action, entry.day, f"{content[2:18]}-{entry.repeat}")


def scope_of(slip: Slip, table: str, day: str) -> list[str]:
    """The table and day that a slip's id needs, where refs repeat. A cage counts as a table."""
    parts = {"table": id_key(table or slip.details.get("cage", "")), "day": day}
    return [parts[part] for part in slip.ref_scope.split("-") if part]


def first_difference(booked: Sequence[Row], given: Sequence[Row]) -> tuple[int, str]:
    """The line of the first row that differs from what was booked, and how it differs."""
    usual_dealer = dealer_of(given)
    for old, row in zip(booked, given, strict=False):
        new = replace(row, dealer=row.dealer or usual_dealer)
        for field, before, after in zip(_FIELDS, astuple(old), astuple(new), strict=False):
            key = label_key if field == "ref" else id_key
            if key(str(before)) != key(str(after)):
                return new.line, changed(field, before, after)
    return given[-1].line, f"it has {len(given)} rows here and had {len(booked)}"


def changed(field: str, before: str | int | None, after: str | int | None) -> str:
    def shown(value: str | int | None) -> str:
        return str(dollars(value)) if isinstance(value, int) else value or "empty"

    return f"{field} is {shown(after)} here and was {shown(before)}"
