"""The house as the ledger knows it."""

import json
from collections import defaultdict
from collections.abc import Iterator, Sequence
from datetime import datetime
from functools import lru_cache
from typing import Any, NamedTuple

from msgspec import to_builtins
from msgspec.structs import asdict

from domain import events as ev
from domain.booking import Booking
from domain.calendar import BEGINNING, FOREVER, Period, add_days
from domain.games import GAMES
from domain.house.casino import Casino, Controls, dated_sections
from domain.house.dating import (
    Path,
    SettingChange,
    default_start,
    differing,
    first_of_month,
    flattened,
)
from domain.house.house import House, LogChange, RuleChange, ShiftChange, Table
from domain.ids import id_key
from domain.settings import Settings
from projections.models.days import COUNTS
from projections.models.funds import fund_rows, funds_of
from projections.models.register import ENTRIES
from projections.store.database import Database, Record
from projections.store.read_model import Changes, ReadModel, RevisedTable, StoredTable


class CasinoRow(NamedTuple):
    position: int
    settings: str  # JSON
    dates: str  # JSON: [path, day] for each setting whose change was dated


class OpenFromRow(NamedTuple):
    """A close or a reopening. Unlike `closes`, these rows stay when a day is reopened."""

    position: int
    day: str  # the day after the one that was closed, or the day that was reopened


class Loosening(NamedTuple):
    position: int
    line: int  # among the controls that one setup loosened
    day: str
    change: str
    recorded_by: str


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
OPEN_FROM = StoredTable("open_from", OpenFromRow, ["position"])
LOOSENINGS = StoredTable("loosenings", Loosening, ["position", "line"])
TABLES = RevisedTable("house_tables", TableRow, ["table_name"])
RULE_CHANGES = StoredTable("rule_changes", RulesRow, ["position"], touched="1 = 1")


def _configured(event: ev.CasinoConfigured, booking: Booking, changes: Changes) -> None:
    dates = [(each.path, each.day) for each in booking.events if isinstance(each, ev.SettingDated)]
    changes.insert(CASINO, CasinoRow(booking.position, *map(json.dumps, (event.settings, dates))))


def _loosened(event: ev.ControlLoosened, booking: Booking, changes: Changes) -> None:
    line, heading = booking.events.index(event), booking.heading
    changes.insert(
        LOOSENINGS, Loosening(booking.position, line, heading.day, event.change, heading.by)
    )


def _closed(_: ev.DayClosed, booking: Booking, changes: Changes) -> None:
    changes.insert(OPEN_FROM, OpenFromRow(booking.position, add_days(booking.heading.day, 1)))


def _reopened(_: ev.DayReopened, booking: Booking, changes: Changes) -> None:
    changes.insert(OPEN_FROM, OpenFromRow(booking.position, booking.heading.day))


def _opened(event: ev.TableOpened, booking: Booking, changes: Changes) -> None:
    game = booking.heading.table or "", event.game, json.dumps(event.rules)
    boxes = int(event.has_fee_box), int(event.has_jackpot)
    openings = event.opening_tray, event.opening_jackpot, booking.heading.posting_day
    banked = int(event.is_banked) if isinstance(event, ev.UnloggedTableOpened) else None
    changes.insert(TABLES, TableRow(*(game + boxes + openings), None, banked))


def _opening_corrected(event: ev.OpeningCorrected, booking: Booking, changes: Changes) -> None:
    added = "opening_tray = opening_tray + ?, opening_jackpot = opening_jackpot + ?"
    changes.update(TABLES, added, event.tray, event.jackpot, table_name=booking.heading.table)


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
    version=2,
    tables=[CASINO, TABLES, RULE_CHANGES, DATED_CHANGES, OPEN_FROM, LOOSENINGS],
    folds={
        ev.CasinoConfigured: _configured,
        ev.ControlLoosened: _loosened,
        ev.DayClosed: _closed,
        ev.DayReopened: _reopened,
        ev.TableOpened: _opened,
        ev.OpeningCorrected: _opening_corrected,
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
    versions = db.over(CASINO, OPEN_FROM).rows(
        "SELECT settings, dates, (SELECT day FROM open_from WHERE position < casino.position"
        " ORDER BY position DESC LIMIT 1) FROM casino ORDER BY position"
    )
    if not versions:
        return None
    changes = (
        table.select(db, "1 = 1 ORDER BY position") for table in (RULE_CHANGES, DATED_CHANGES)
    )
    return _house(
        tuple(versions), tuple(TABLES.select(db, "1 = 1")), fund_rows(db), *map(tuple, changes)
    )


@lru_cache(maxsize=8)  # a feed asks for every hand
def _house(
    versions: Sequence[Record],
    table_rows: Sequence[TableRow],
    funds: Sequence[Record],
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
    casino = Casino.from_settings(json.loads(versions[-1][0]))
    settings = tuple(_setting_changes(versions))
    return House(
        casino, dict(sorted(tables.items())), tuple(shifts), settings, dict(funds_of(funds))
    )


def _setting_changes(versions: Sequence[Record]) -> Iterator[SettingChange]:
    """Each change of settings. Releases 1 and 2 stored no dates, so theirs are undated."""
    old: dict[Path, Any] = {}
    histories: defaultdict[Path, list[SettingChange]] = defaultdict(list)
    for settings, dates, open_from in versions:
        new = flattened(to_builtins(Casino.from_settings(json.loads(settings))))
        days = {tuple(path): day for path, day in json.loads(dates)}
        first_open = open_from or BEGINNING
        for path in dict.fromkeys((*days, *differing(old, new))):
            if starts := dated_sections().get(path[0]):
                usual = default_start(
                    starts, histories[path], first_open, first_of_month(first_open)
                )
                histories[path].append(SettingChange(path, days.get(path, usual), new.get(path)))
                yield histories[path][-1]
        old = new


def latest_settings(db: Database) -> Settings:
    """The latest settings as stored, including keys that the product no longer has."""
    [row] = CASINO.select(db, "1 = 1 ORDER BY position DESC LIMIT 1")
    settings: Settings = json.loads(row.settings)
    return settings


def loosenings_in(db: Database, period: Period) -> list[Loosening]:
    days = period.first, period.last
    return LOOSENINGS.select(db, "day BETWEEN ? AND ? ORDER BY position, line", *days)


def first_day_never_closed(db: Database) -> str:
    return str(db.over(OPEN_FROM).value("SELECT MAX(day) FROM open_from") or BEGINNING)


def day_after_last_close_or_reopened(db: Database) -> str | None:
    """The next day that is due to close. None if no day has ever been closed."""
    rows = OPEN_FROM.select(db, "1 = 1 ORDER BY position DESC LIMIT 1")
    return rows[0].day if rows else None


def first_day_with(db: Database, table: str, kind: str, first: str, last: str) -> str | None:
    """The first of these days on which a table has an entry of this kind that still stands."""
    standing = "table_name = ? AND kind = ? AND day BETWEEN ? AND ? AND status <> 'reversed'"
    rows = ENTRIES.select(db, f"{standing} ORDER BY day LIMIT 1", table, kind, first, last)
    return rows[0].day if rows else None


def last_day_counted_by_shift(db: Database, first: str) -> str | None:
    by_shift = "day >= ? AND kind = 'count' AND label IS NOT NULL AND status <> 'reversed'"
    rows = ENTRIES.select(db, f"{by_shift} ORDER BY day DESC LIMIT 1", first)
    return rows[0].day if rows else None


def counted_days_from(db: Database, table: str, first: str) -> list[str]:
    counted = "SELECT DISTINCT day FROM counts WHERE table_name = ? AND day >= ? ORDER BY day"
    return [day for (day,) in db.over(COUNTS).rows(counted, table, first)]


def controls_by_position(db: Database) -> dict[int, Controls]:
    """Each version of the thresholds, by where it was recorded."""
    rows = CASINO.select(db, "1 = 1")
    return {row.position: Casino.from_settings(json.loads(row.settings)).controls for row in rows}


def tables_in(house: House, period: Period) -> list[Table]:
    """The tables that the ledger had by the end of a period."""
    return [table for table in house.tables.values() if table.opened_on <= period.last]
