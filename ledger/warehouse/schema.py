"""The warehouse's data sets. Each is declared once, here, and docs/group.md explains its columns.

Money is whole cents.
"""

from collections.abc import Mapping
from typing import Any, NewType, get_args, get_type_hints

from msgspec import Struct, defstruct

from projections.reports.accounts.jackpots import FUND_FIGURES

SCHEMA_VERSION = 1
Day = NewType("Day", str)
_TYPE_NAMES = {str: "STRING", int: "BIGINT", bool: "BOOLEAN", Day: "DATE"}  # on both engines


class WarehouseRow(Struct, gc=False):
    property: str


class EventRecord(WarehouseRow):
    position: int
    entry: str
    version: int
    topic: str
    state: str
    booking: int
    posting_day: Day


class PostingRecord(WarehouseRow):
    booking: int
    entry: str
    kind: str
    table_name: str | None
    day: Day
    posting_day: Day
    flow: str
    account: str
    other_account: str
    cents: int


class RevenueRecord(WarehouseRow):
    """After `table_name`, its fields are those of `Earnings`."""

    day: Day
    table_name: str
    gross_revenue: int | None
    counted_drop: int | None
    win: int
    fees: int
    buy_ins: int
    markers: int
    uncounted: int


class GeneralLedgerRecord(WarehouseRow):
    day: Day
    account: str
    sub_account: str
    cents: int


JackpotRecord: Any = defstruct(
    "JackpotRecord",
    [
        ("day", Day),
        ("fund", str),
        *((name, int) for name in ("meter_change", "reserve_change")),
        *((name, int) for name in ("meter_carried_in", "reserve_carried_in")),
        *((figure.name, int) for figure in FUND_FIGURES),
    ],
    bases=(WarehouseRow,),
)


class TableRecord(WarehouseRow):
    ordinal: int
    table_name: str
    game: str
    opened_on: Day
    last_posting_day: Day


class FundRecord(WarehouseRow):
    ordinal: int
    fund: str
    is_shared: bool
    opened_on: Day
    joined_on: Day | None


class StatusRecord(WarehouseRow):
    ordinal: int
    id: str
    kind: str
    day: Day
    table_name: str | None
    cents: int | None
    detail: str
    next_step: str
    shown_from: Day
    shown_to: Day


class MergeRecord(WarehouseRow):
    alias: str
    person: str


_RowTypes = Mapping[str, type[WarehouseRow]]
# The log's rows are only added to. A month of figures is replaced when any of its days changes.
OF_THE_LOG: _RowTypes = {"events": EventRecord, "postings": PostingRecord}
OF_EACH_DAY: _RowTypes = {
    "revenue": RevenueRecord,
    "general_ledger": GeneralLedgerRecord,
    "jackpots": JackpotRecord,
}
# These are small, and every run replaces them.
OF_THE_PRESENT: _RowTypes = {
    "gaming_tables": TableRecord,
    "funds": FundRecord,
    "status": StatusRecord,
    "merges": MergeRecord,
}
DATA_SETS = {**OF_THE_LOG, **OF_EACH_DAY, **OF_THE_PRESENT}


def columns_of(data_set: str) -> dict[str, str]:
    """Each column's name and SQL type, in order."""
    hints = get_type_hints(DATA_SETS[data_set])
    return {name: _TYPE_NAMES[(*get_args(hint), hint)[0]] for name, hint in hints.items()}
