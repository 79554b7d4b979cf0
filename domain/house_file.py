"""What a house file means, once it has been parsed."""

from collections.abc import Callable, Mapping
from datetime import time
from typing import Any
from zoneinfo import available_timezones

from domain.entries import COUNT_CELLS, HAND_ACTIONS, SLIP_ACTIONS
from domain.games import GAMES
from domain.general_ledger import GENERAL_LEDGER_ACCOUNTS, account_name_fault
from domain.house import Casino, Controls, House, Table
from domain.ids import MOST_ID_CHARACTERS, id_key, tidy
from domain.problems import suggestion
from domain.settings import Fault, Section

_COLUMNS = (
    *("time", "date", "table", "hand", "action", "player", "amount", "cards", "ref", "dealer"),
    *("note", "day", *COUNT_CELLS),
)
_THRESHOLDS = (
    *("variance_threshold", "currency_report", "cash_log", "jackpot_record"),
    *("w2g_minimum", "w2g_minimum_before_2026", "hold_alert_points"),
)


def read_house(document: Mapping[str, Any]) -> tuple[House, list[Fault]]:
    """The house that a document describes, which means nothing if there are faults."""
    faults: list[Fault] = []
    root = Section(document, (), faults)
    casino = _casino(root)
    sections = root.section("tables")
    tables: dict[str, Table] = {}
    for name in sections.values:
        if id_key(name) in tables:
            sections.fault(name, "is set up twice", "Letter case does not make a new table.")
        elif not 0 < len(tidy(name)) <= MOST_ID_CHARACTERS or "\0" in name:
            remedy = f"Use 1 to {MOST_ID_CHARACTERS} characters."
            sections.fault(name, "is not a usable table name", remedy)
        elif table := _table(tidy(name), sections.section(name)):
            tables[id_key(name)] = table
    root.refuse_unknown_keys()
    return House(casino, tables), faults


def _casino(root: Section) -> Casino:
    section = root.section("casino")
    casino = Casino(
        section.text("name") or "Casino",
        _timezone(section),
        _day_starts(section),
        section.choice("date_order", ("mdy", "dmy")) or None,
        _controls(root.section("controls")),
        _each(root.section("columns"), lambda s, key: s.choice(key, _COLUMNS)),
        _each(root.section("actions"), lambda s, key: s.choice(key, HAND_ACTIONS + SLIP_ACTIONS)),
        _each(root.section("accounts"), _account_name),
    )
    section.refuse_unknown_keys()
    return casino


def _each(section: Section, read: Callable[[Section, str], Any]) -> dict[str, Any]:
    return {key: read(section, key) for key in section.values}


def _timezone(section: Section) -> str:
    section.require("timezone", '"America/Los_Angeles"')
    name, known = section.text("timezone"), available_timezones() - {"localtime"}
    if name not in known:
        cause = f"cannot be '{name}'{suggestion(name, known)}"
        section.fault("timezone", cause, "Use a zone name such as America/Los_Angeles.")
    return name


def _day_starts(section: Section) -> str:
    value = section.values.get("day_starts")
    if isinstance(value, time):  # TOML's own type, written without quotes
        section.values = {**section.values, "day_starts": value.isoformat()}
    text = section.text("day_starts", "06:00")
    try:
        start = time.fromisoformat(text.zfill(5))
    except ValueError:
        start = None
    if start is None or start.tzinfo or start.second or start.microsecond or ":" not in text:
        section.fault("day_starts", f"cannot be '{text}'", 'Write a 24-hour time such as "06:00".')
        return text
    return start.isoformat("minutes")


def _controls(section: Section) -> Controls:
    usual = Controls()
    controls = Controls(
        **{name: section.amount(name, getattr(usual, name)) for name in _THRESHOLDS},
        w2g_multiple=section.whole("w2g_multiple", usual.w2g_multiple, range(1_000_001)),
        base_hold=_each(section.section("base_hold"), lambda s, key: s.amount(key, 0)),
    )
    section.refuse_unknown_keys()
    return controls


def _account_name(section: Section, ours: str) -> str:
    theirs = section.text(ours)
    if ours not in GENERAL_LEDGER_ACCOUNTS:
        cause = f"is not an account{suggestion(ours, GENERAL_LEDGER_ACCOUNTS)}"
        section.fault(ours, cause, f"Use one of: {', '.join(GENERAL_LEDGER_ACCOUNTS)}.")
    elif remedy := account_name_fault(theirs):
        section.fault(ours, f"cannot be '{theirs}'", remedy)
    return theirs


def _table(name: str, section: Section) -> Table | None:
    section.require("game", '"china-dragon"')
    game = GAMES.get(section.choice("game", list(GAMES)))
    if game is None:
        return None
    table = Table(
        name,
        game.name,
        game.read_rules(section),
        game.has_fee_box,
        game.has_jackpot,
        section.amount("opening_tray", 0),
        section.amount("opening_jackpot", 0) if game.has_jackpot else 0,
    )
    section.refuse_unknown_keys()
    return table
