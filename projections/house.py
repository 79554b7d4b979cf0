"""The house as the ledger knows it."""

import json
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from datetime import datetime
from functools import lru_cache

from domain.calendar import Period
from domain.house import Casino, House, RuleChange, Table
from domain.ids import id_key
from projections.database import Database, Record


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
