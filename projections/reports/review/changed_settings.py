"""How a table's rules, or the casino's settings, differ from those before, in words."""

import json
from collections.abc import Iterator, Mapping
from dataclasses import asdict

from domain.games import is_whole_number
from domain.house.casino import Casino
from domain.money import dollars
from domain.settings import Settings
from domain.tax import percent_text
from projections.store.database import Database


def changed_rules(db: Database, table: str, position: int) -> str:
    versions = db.rows(
        "SELECT rules FROM rule_changes WHERE table_name = ? AND position <= ?"
        " ORDER BY position DESC LIMIT 2",
        table,
        position,
    )
    versions += db.rows("SELECT rules FROM house_tables WHERE table_name = ?", table)
    new, old = (json.loads(rules) for (rules,) in versions[:2])
    return "; ".join(_differences(old, new)) or "the same rules, from a new time"


def changed_casino(db: Database, position: int) -> str:
    query = "SELECT settings FROM casino WHERE position <= ? ORDER BY position DESC LIMIT 2"
    new, old = (
        asdict(Casino.from_settings(json.loads(settings)))
        for (settings,) in db.rows(query, position)
    )
    return "; ".join(_differences(old, new))


def _differences(old: Settings, new: Settings, path: tuple[str, ...] = ()) -> Iterator[str]:
    for key in dict.fromkeys((*new, *old)):
        was, now, at = old.get(key), new.get(key), (*path, key)
        if isinstance(was, Mapping) or isinstance(now, Mapping):  # a section may be new, or gone
            yield from _differences(was or {}, now or {}, at)
        elif was != now:
            yield f"{'.'.join(at)} from {_shown(was, at)} to {_shown(now, at)}"


def _shown(value: object, path: tuple[str, ...]) -> str:
    if path == ("tax", "brackets") and isinstance(value, list):
        rates = (f"{percent_text(rate)} above {dollars(start):,}" for start, rate in value)
        return ", ".join(rates) or "unset"
    if type(value) is int and not any(map(is_whole_number, path)):
        return f"{dollars(value):,}"
    return "unset" if value is None else str(value)
