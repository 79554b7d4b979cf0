"""The house as the ledger knows it."""

import json
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from datetime import datetime
from functools import lru_cache
from typing import NamedTuple

from domain import events as ev
from domain.booking import Booking
from domain.calendar import Period
from domain.casino import Casino
from domain.house import House, RuleChange, Table
from domain.ids import id_key
from projections.database import Database, Record
from projections.read_model import Changes, ReadModel, RevisedTable, StoredTable


class CasinoRow(NamedTuple):
    position: int
    settings: str  # JSON


class TableRow(NamedTuple):
    table_name: str
    game: str
    rules: str  # JSON: those that it opened with
    has_fee_box: int
    has_jackpot: int
    opening_tray: int
    opening_jackpot: int
    opened_on: str
    retired_on: str | None = None


class RulesRow(NamedTuple):
    position: int
    table_name: str
    applies_from: str
    rules: str  # JSON


CASINO = StoredTable("casino", CasinoRow, ["position"], touched="1 = 1")
TABLES = RevisedTable("house_tables", TableRow, ["table_name"])
RULE_CHANGES = StoredTable("rule_changes", RulesRow, ["position"], touched="1 = 1")


def _configured(event: ev.CasinoConfigured, booking: Booking, changes: Changes) -> None:
    changes.insert(CASINO, CasinoRow(booking.position, json.dumps(event.settings)))


def _opened(event: ev.TableOpened, booking: Booking, changes: Changes) -> None:
    game = booking.heading.table or "", event.game, json.dumps(event.rules)
    boxes = int(event.has_fee_box), int(event.has_jackpot)
    openings = event.opening_tray, event.opening_jackpot, booking.heading.posting_day
    changes.insert(TABLES, TableRow(*(game + boxes + openings)))


def _rules_changed(event: ev.RulesChanged, booking: Booking, changes: Changes) -> None:
    table, at = booking.heading.table or "", booking.heading.at or ""
    changes.insert(RULE_CHANGES, RulesRow(booking.position, table, at, json.dumps(event.rules)))


def _retired(_: ev.TableRetired, booking: Booking, changes: Changes) -> None:
    changes.update(TABLES, "retired_on = ?", booking.heading.day, table_name=booking.heading.table)


def _reversed(heading: ev.EntryReversed, _: Booking, changes: Changes) -> None:
    if heading.kind == "retirement":
        changes.update(TABLES, "retired_on = NULL", table_name=heading.table)


MODEL = ReadModel(
    "house",
    version=1,
    tables=[CASINO, TABLES, RULE_CHANGES],
    folds={
        ev.CasinoConfigured: _configured,
        ev.TableOpened: _opened,
        ev.RulesChanged: _rules_changed,
        ev.TableRetired: _retired,
        ev.EntryReversed: _reversed,
    },
)


def load_house(db: Database) -> House | None:
    """None until the casino has been set up."""
    settings = db.value("SELECT settings FROM casino ORDER BY position DESC LIMIT 1")
    if settings is None:
        return None
    changes = db.rows("SELECT table_name, applies_from, rules FROM rule_changes ORDER BY position")
    return _house(settings, tuple(db.rows("SELECT * FROM house_tables")), tuple(changes))


@lru_cache(maxsize=8)  # a feed asks for every hand
def _house(settings: str, table_rows: Sequence[Record], change_rows: Sequence[Record]) -> House:
    changes = defaultdict(list)
    for name, applies_from, rules in change_rows:
        changes[name].append(RuleChange(datetime.fromisoformat(applies_from), json.loads(rules)))
    tables = {}
    for name, game, rules, fee_box, jackpot, *rest in table_rows:
        table = Table(name, game, json.loads(rules), bool(fee_box), bool(jackpot), *rest)
        tables[id_key(name)] = replace(table, changes=tuple(changes[name]))
    return House(Casino.from_settings(json.loads(settings)), dict(sorted(tables.items())))


def tables_in(house: House, period: Period) -> list[Table]:
    """The tables that the ledger had by the end of a period."""
    return [table for table in house.tables.values() if table.opened_on <= period.last]
