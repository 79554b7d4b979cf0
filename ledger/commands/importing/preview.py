"""What an import's files hold, as they were understood, whether it is new to the ledger or not."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from decimal import Decimal

from domain.entries.actions import ACTIONS
from domain.entries.columns import FURTHER_TABLE_CELLS
from domain.money import dollars
from domain.problems import refusal
from domain.steps import parameter, words
from ledger.reading import Read, ReadOptions, Rejected
from ledger.reading.cells import cell_text, clean_cells
from ledger.reading.layout import Header
from ledger.reading.sheets.kinds import READERS
from ledger.reading.values.amounts import AmountReader
from ledger.results import ActionTotal, FilePreview

_ROWS_SHOWN = 5
_NOT_TOTALLED = {column.name for column in FURTHER_TABLE_CELLS}
_CLEAN = re.compile(r"[0-9]{1,10}\.[0-9]{2}")


class FileTally:
    """Adds up one file as it is read."""

    def __init__(self, name: str, header: Header) -> None:
        self._name, self._header = name, header
        self._reader = READERS[header.layout]
        self._amounts = [name for name in header.holding("amount") if name not in _NOT_TOTALLED]
        self._first_rows: list[dict[str, str]] = []
        self._days: set[str] = set()
        self._rows: Counter[str] = Counter()
        self._cents: Counter[str] = Counter()

    def watching(self, items: Iterable[Read]) -> Iterator[Read]:
        for item in items:
            yield item
            if isinstance(item, Rejected):
                for cells in item.rows:
                    action = cells.get("action", "")
                    action = action if action in ACTIONS or not action else "(unknown)"
                    self._add(action, map(_cents, map(cells.get, self._amounts)))
                continue
            self._days.add(item.day)
            for values in self._reader.values_of(item):
                if len(self._first_rows) < _ROWS_SHOWN:
                    shown = clean_cells(values).items()
                    self._first_rows.append({column: text for column, text in shown if text})
                self._add(values.get("action", ""), map(values.get, self._amounts))

    def _add(self, action: str, amounts: Iterable[int | None]) -> None:
        """A count sheet has no actions, and is totalled by column."""
        for column, cents in zip(self._amounts, amounts, strict=True):
            if action or cents is not None:
                self._rows[action or column] += 1
                self._cents[action or column] += cents or 0

    def preview(self) -> FilePreview:
        header = self._header
        columns = {header.names[place].strip(): column for column, place in header.places.items()}
        totals = [
            ActionTotal(name, self._rows[name], dollars(self._cents[name])) for name in self._rows
        ]
        return FilePreview(
            file=self._name,
            kind=header.layout.title,
            columns=columns,
            ignored_columns=header.ignored,
            first_rows=self._first_rows,
            days=sorted(self._days),
            totals=totals,
            total=dollars(self._cents.total()),
        )


def _cents(cell: str | None) -> int | None:
    """Of a row set aside, whose amount is in the clean form if it could be read."""
    return int(cell.replace(".", "")) if cell and _CLEAN.fullmatch(cell) else None


def control_total(amount: str | int | Decimal, options: ReadOptions) -> int:
    """Typed as the vendor's report prints it, such as $12,500.00."""
    mark = options.decimal_mark or "."
    return AmountReader(mark, lambda _: None).read(cell_text(amount, is_amount=True)) or 0


def check_total(previews: Iterable[FilePreview], expected_cents: int) -> None:
    totals = [total for preview in previews for total in preview.totals if total.amount]
    found, expected = sum((total.amount for total in totals), dollars(0)), dollars(expected_cents)
    if found != expected:
        parts = ", ".join(f"{total.action} {total.amount:,}" for total in totals[:20])
        raise refusal(
            f"the amounts add up to {found:,}, which is {abs(found - expected):,}"
            f" {'more' if found > expected else 'less'} than the {expected:,} expected"
            f" ({parts or 'no amounts'})",
            words(
                "Check that the file is whole, and with ",
                parameter("dry_run"),
                " how it is read. Duplicates count; rows that [marks] leaves out do not.",
            ),
        )
