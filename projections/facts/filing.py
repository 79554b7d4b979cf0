"""A worklist item's id, and whether it has been filed as it now stands."""

import re
from hashlib import sha256
from typing import NamedTuple

from domain.calendar import Period
from domain.ids import id_key, is_anonymous
from domain.money import dollars
from projections.models.patrons import FILINGS, Filing
from projections.report import Column, Value
from projections.store.database import Database

LETTERS = {"cash": "C", "w2g": "W", "jackpot-payouts": "J"}  # with which each worklist's ids start
FILING_COLUMNS = (
    Column("item"),
    Column("filed", "flag"),
    Column("filed_ref", minor=2),
    Column("note", below=True),
)
_ITEM_ID = re.compile(r"[A-Z]([0-9]{4})([0-9]{2})([0-9]{2})-[0-9A-F]{8}")


class Item(NamedTuple):
    """Something for which a form or a record is kept outside the ledger."""

    id: str
    worklist: str
    day: str  # the gaming day
    table: str | None
    player: str
    about: str  # for cash, `in` or `out`; for an award, its hand's entry
    cents: int  # as it stands now
    filing: Filing | None  # the latest

    @property
    def is_filed(self) -> bool:
        return self.filing is not None and self.filing.cents == self.cents

    @property
    def notes(self) -> list[str]:
        if self.is_filed:
            return []
        if self.filing:
            return [f"filed at {dollars(self.filing.cents):,}, and has changed since"]
        return ["needs a name"] if is_anonymous(self.player) else []

    def cells(self, *notes: str) -> tuple[Value, ...]:
        ref = self.filing.ref if self.filing else None
        return self.id, self.is_filed, ref, "; ".join((*self.notes, *notes)) or None


def item_id(worklist: str, day: str, player: str, *about: str) -> str:
    """Such as C20260301-3F2A9C1B. It holds no name, so any shell and any filing system takes it."""
    digest = sha256("\0".join((id_key(player), *about)).encode()).hexdigest()[:8].upper()
    return f"{_day_prefix(worklist, day)}-{digest}"


def day_of_item(item: str) -> str | None:
    match = _ITEM_ID.fullmatch(item)
    return "-".join(match.groups()) if match else None


def filings_in(db: Database, worklist: str, period: Period) -> dict[str, Filing]:
    """By item. A merged id's filing goes to its person's item, unless that has its own."""
    ends = _day_prefix(worklist, period.first), _day_prefix(worklist, period.last) + "Z"
    filings: dict[str, Filing] = {}
    for filing in FILINGS.select(db, "item BETWEEN ? AND ? ORDER BY cents, item", *ends):
        name = filing.item
        if not is_anonymous(filing.player):
            name = item_id(worklist, day_of_item(name) or "", filing.player, filing.about)
        if name not in filings or filings[name].item != name:
            filings[name] = filing
    return filings


def _day_prefix(worklist: str, day: str) -> str:
    return LETTERS[worklist] + day.replace("-", "")
