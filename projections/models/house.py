"""The house as the ledger knows it."""

import json
from collections import defaultdict
from collections.abc import Sequence
from datetime import datetime
from functools import lru_cache
from typing import NamedTuple

from msgspec.structs import asdict

from domain import events as ev
from domain.booking import Booking
from domain.calendar import FOREVER, Period
from domain.games import GAMES
from domain.house.casino import Casino, Controls
from domain.house.house import House, LogChange, RuleChange, ShiftChange, Table
from domain.ids import id_key
from projections.store.database import Database
from projections.store.read_model import Changes, ReadModel, RevisedTable, StoredTable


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
    retired_on: str | None
    is_banked: int | None  # None at a table that opened with a log, where its game says


class RulesRow(NamedTuple):
    position: int
    table_name: str
    applies_from: str
    rules: str  # JSON


class DatedRow(NamedTuple):
    """A change of the casino's shifts, or of whether a table has a log."""

    position: int
    day: str
    table_name: str | None
    change: str  # JSON


DATED_CHANGES = StoredTable("dated_changes", DatedRow, ["position"], touched="1 = 1")
CASINO = StoredTable("casino", CasinoRow, ["position"], touched="1 = 1")
TABLES = RevisedTable("house_tables", TableRow, ["table_name"])
RULE_CHANGES = StoredTable("rule_changes", RulesRow, ["position"], touched="1 = 1")


def _configured(event: ev.CasinoConfigured, booking: Booking, changes: Changes) -> None:
    changes.insert(CASINO, CasinoRow(booking.position, json.dumps(event.settings)))


def _opened(event: ev.TableOpened, booking: Booking, changes: Changes) -> None:
    game = booking.heading.table or "", event.game, json.dumps(event.rules)
    boxes = int(event.has_fee_box), int(event.has_jackpot)
    openings = event.opening_tray, event.opening_jackpot, booking.heading.posting_day
    banked = int(event.is_banked) if isinstance(event, ev.UnloggedTableOpened) else None
    changes.insert(TABLES, TableRow(*(game + boxes + openings), None, banked))


def _rules_changed(event: ev.RulesChanged, booking: Booking, changes: Changes) -> None:
    table, at = booking.heading.table or "", booking.heading.at or ""
    changes.insert(RULE_CHANGES, RulesRow(booking.position, table, at, json.dumps(event.rules)))


def _dated(event: ev.LoggingChanged | ev.ShiftsChanged, booking: Booking, changes: Changes) -> None:
    day, table = booking.heading.day, booking.heading.table
    changes.insert(DATED_CHANGES, DatedRow(booking.position, day, table, json.dumps(asdict(event))))


def _reposted(_: ev.BookingReposted, booking: Booking, changes: Changes) -> None:
    if booking.heading.kind == "table":
        changes.update(
            TABLES, "opened_on = ?", booking.heading.day, table_name=booking.heading.table
        )


def _retired(_: ev.TableRetired, booking: Booking, changes: Changes) -> None:
    changes.update(TABLES, "retired_on = ?", booking.heading.day, table_name=booking.heading.table)


def _reversed(heading: ev.EntryReversed, _: Booking, changes: Changes) -> None:
    if heading.kind == "retirement":
        changes.update(TABLES, "retired_on = NULL", table_name=heading.table)


MODEL = ReadModel(
    "house",
    version=1,
    tables=[CASINO, TABLES, RULE_CHANGES, DATED_CHANGES],
    folds={
        ev.CasinoConfigured: _configured,
        ev.TableOpened: _opened,
        ev.RulesChanged: _rules_changed,
        ev.LoggingChanged: _dated,
        ev.ShiftsChanged: _dated,
        ev.BookingReposted: _reposted,
        ev.TableRetired: _retired,
        ev.EntryReversed: _reversed,
    },
)


def load_house(db: Database) -> House | None:
    """None until the casino has been set up."""
    settings = db.value("SELECT settings FROM casino ORDER BY position DESC LIMIT 1")
    if settings is None:
        return None
    changes = (
        table.select(db, "1 = 1 ORDER BY position") for table in (RULE_CHANGES, DATED_CHANGES)
    )
    return _house(settings, tuple(TABLES.select(db, "1 = 1")), *map(tuple, changes))


@lru_cache(maxsize=8)  # a feed asks for every hand
def _house(
    settings: str,
    table_rows: Sequence[TableRow],
    rule_rows: Sequence[RulesRow],
    dated_rows: Sequence[DatedRow],
) -> House:
    rules, logs, shifts = defaultdict(list), defaultdict(list), []
    for _, name, applies_from, text in rule_rows:
        rules[name].append(RuleChange(datetime.fromisoformat(applies_from), json.loads(text)))
    for dated in dated_rows:
        change = json.loads(dated.change)
        if dated.table_name is None:
            shifts.append(ShiftChange(dated.day, change["shifts"]))
        else:
            logs[dated.table_name].append(
                LogChange(dated.day, change["until"] or FOREVER, change["is_logged"])
            )
    tables = {
        id_key(row.table_name): Table(
            row.table_name,
            row.game,
            json.loads(row.rules),
            has_fee_box=bool(row.has_fee_box),
            has_jackpot=bool(row.has_jackpot),
            opening_tray=row.opening_tray,
            opening_jackpot=row.opening_jackpot,
            opened_on=row.opened_on,
            retired_on=row.retired_on,
            changes=tuple(rules[row.table_name]),
            is_banked=bool(row.is_banked)
            or (row.is_banked is None and row.game in GAMES and GAMES[row.game].is_banked),
            opens_logged=row.is_banked is None,
            log_changes=tuple(logs[row.table_name]),
        )
        for row in table_rows
    }
    casino = Casino.from_settings(json.loads(settings))
    return House(casino, dict(sorted(tables.items())), tuple(shifts))


def casino_on(db: Database, house: House, day: str) -> Casino:
    """A closed day keeps the settings that it was signed under."""
    signed = "position < (SELECT MIN(position) FROM closes WHERE day >= ?)"
    rows = CASINO.select(db, f"{signed} ORDER BY position DESC LIMIT 1", day)
    return Casino.from_settings(json.loads(rows[0].settings)) if rows else house.casino


def controls_by_position(db: Database) -> dict[int, Controls]:
    """Each version of the thresholds, by where it was recorded."""
    rows = CASINO.select(db, "1 = 1")
    return {row.position: Casino.from_settings(json.loads(row.settings)).controls for row in rows}


def tables_in(house: House, period: Period) -> list[Table]:
    """The tables that the ledger had by the end of a period."""
    return [table for table in house.tables.values() if table.opened_on <= period.last]
