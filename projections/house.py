"""The house as the ledger knows it."""

import json
from collections import defaultdict
from dataclasses import replace
from datetime import datetime

from domain.calendar import Period
from domain.house import Casino, House, RuleChange, Table
from domain.ids import fold
from projections.database import Database


def load_house(db: Database) -> House | None:
    """None until the casino has been set up."""
    settings = db.value("SELECT settings FROM casino ORDER BY position DESC LIMIT 1")
    if settings is None:
        return None
    changes = defaultdict(list)
    for name, applies_from, rules in db.rows(
        "SELECT table_name, applies_from, rules FROM rule_changes ORDER BY position"
    ):
        changes[name].append(RuleChange(datetime.fromisoformat(applies_from), json.loads(rules)))
    tables = {}
    for name, game, rules, fee_box, jackpot, *rest in db.rows("SELECT * FROM house_tables"):
        table = Table(name, game, json.loads(rules), bool(fee_box), bool(jackpot), *rest)
        tables[fold(name)] = replace(table, changes=tuple(changes[name])) if changes else table
    return House(Casino.from_settings(json.loads(settings)), dict(sorted(tables.items())))


def tables_in(house: House, period: Period) -> list[Table]:
    """The tables that the ledger had by the end of a period."""
    return [table for table in house.tables.values() if table.opened_on <= period.last]
