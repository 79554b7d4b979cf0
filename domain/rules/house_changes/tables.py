"""Adding a table, and changing its rules or whether it has a hand log."""

from collections.abc import Iterator
from datetime import datetime, timedelta

from msgspec import structs

from domain import events as ev
from domain.booking import Draft, Subject
from domain.calendar import BEGINNING, FOREVER, add_days
from domain.games import GAMES
from domain.house.house import Table
from domain.ids import entry_id, id_key
from domain.money import dollars
from domain.rules.house_changes.settings import difference_in_words
from domain.rules.house_changes.setup import (
    GIVE_A_LATER_DAY,
    Change,
    Setup,
    TablePlay,
    still_planned,
)
from domain.settings import Fault, Looser, Settings
from domain.steps import parameter, words

_LONGEST_NOTICE = timedelta(days=300)  # a change dated further ahead has a mistyped year
_FIXED_FLAGS = {"jackpot": "has_jackpot", "fee_box": "has_fee_box", "banked": "is_banked"}


def table_changes(setup: Setup) -> Iterator[Change | Fault]:
    """A table that the house file leaves out stays as it is."""
    for key, table in setup.house.tables.items():
        known = setup.known.tables.get(key) if setup.known else None
        if known is None:
            yield _opening(setup, table)
        elif faults := list(_fixed_settings(known, table)):
            yield from faults
        else:
            yield from _corrected_opening(setup, known, table)
            yield from _changes(setup, known, table)


def _opening(setup: Setup, table: Table) -> Change:
    opened = ev.TableOpened(
        game=table.game,
        has_fee_box=table.has_fee_box,
        has_jackpot=table.has_jackpot,
        opening_tray=table.opening_tray,
        opening_jackpot=table.opening_jackpot,
        rules=dict(table.first_rules),
    )
    if not table.opens_logged:
        opened = ev.UnloggedTableOpened(**structs.asdict(opened), is_banked=table.is_banked)
    log = "" if table.opens_logged else ", no hand log"
    draft = Draft(_about(table, setup.first_open_day), [opened])
    empty = "" if table.opening_tray else " It has no opening_tray, so its tray starts empty."
    return Change(f"Added table {table.name} ({table.game}{log}).{empty}", draft)


def _corrected_opening(setup: Setup, known: Table, table: Table) -> Iterator[Change | Fault]:
    """An opening can be corrected until its day is closed. Both figures stay on record."""
    keys = ("opening_tray", "opening_jackpot")
    wrong = [key for key in keys if getattr(known, key) != getattr(table, key)]
    if known.opened_on < setup.first_open_day:
        for key in wrong:
            yield Fault(
                ("tables", table.name, key),
                f"the {key} of table {known.name} can no longer change: its first day is closed",
                f"Put it back to {dollars(getattr(known, key))}."
                " Chips that moved need an adjustment.",
            )
    elif wrong:
        tray, jackpot = (getattr(table, key) - getattr(known, key) for key in keys)
        told = (
            difference_in_words((key,), getattr(known, key), getattr(table, key)) for key in wrong
        )
        events: list[ev.Event] = [ev.OpeningCorrected(tray=tray, jackpot=jackpot)]
        fund = setup.known.fund_joined_by(known.name) if setup.known else None
        # A table that joined later brings whatever its jackpot holds by then, with no event here.
        if jackpot and fund and fund.tables[known.name] == BEGINNING:
            events.append(ev.FundJoined(fund=fund.name, opening=jackpot))
        yield Change(
            f"Corrected table {known.name}: {' and '.join(told)}.",
            Draft(_about(known, known.opened_on), events),
            corrected_table=known.name,
        )


def _fixed_settings(known: Table, table: Table) -> Iterator[Fault]:
    if known.game != table.game:
        cause = f"the game of table {known.name} can never change"
        remedy = f"Put it back to {known.game}. A new game needs a new table."
        yield Fault(("tables", table.name, "game"), cause, remedy)
        return
    for key, name in _FIXED_FLAGS.items():
        if (was := getattr(known, name)) != getattr(table, name):
            cause = f"{key} is {str(was).lower()} at table {known.name}, and can never change"
            yield Fault(("tables", table.name, key), cause, "Put it back, or set a new table up.")


def _changes(setup: Setup, known: Table, table: Table) -> Iterator[Change | Fault]:
    rules_start = setup.moment
    lasting = [change for change in known.log_changes if change.until == FOREVER]
    if _log_differs(setup, known, table):
        yield _log_change(setup, known, table)
        if table.opens_logged:  # its rules must hold for the whole of its first logged day
            rules_start = setup.calendar.start_of(setup.day)
    elif lasting and not setup.applies_from and lasting[-1].day > setup.day:
        yield still_planned(f"the new log at table {known.name}", lasting[-1].day)
    if table.first_rules:
        yield from _rule_changes(setup, known, table, rules_start)


def _log_differs(setup: Setup, known: Table, table: Table) -> bool:
    first, last = setup.day, setup.until or FOREVER
    days = [first, *(change.day for change in known.log_changes if first < change.day <= last)]
    compared = days if setup.applies_from else [FOREVER]
    return any(known.is_logged_on(day) != table.opens_logged for day in compared)


def _log_change(setup: Setup, known: Table, table: Table) -> Change | Fault:
    """After `until`, if it is given, the table goes back to what it would have been."""
    first, last, is_logged = setup.day, setup.until, table.opens_logged
    play = setup.play.get(known.name, TablePlay())
    # Outside a hand, a jackpot is paid only where there is no log.
    kind, day = (
        ("jackpot-payout", play.first_payout_day) if is_logged else ("hand", play.first_hand_day)
    )
    path = ("tables", table.name, "log")
    cannot = f"the log of table {known.name} cannot change from {first}"
    if first < setup.first_open_day:
        return Fault(path, f"{cannot}: it is closed", GIVE_A_LATER_DAY)
    if day:
        shorter = words(
            "If it is only for some days, add ", parameter("until", add_days(day, -1)), "."
        )
        remedy = shorter if day > first else GIVE_A_LATER_DAY
        return Fault(path, f"{cannot}: it has a {kind} on {day}", remedy)
    state = "has a hand log" if is_logged else "goes by its counts"
    span = f"from {first} to {last}" if last else f"from {first}"
    undo = " Now put log back in the house file, or the next setup makes it last." if last else ""
    return Change(
        f"Table {known.name} {state} {span}.{undo}",
        Draft(_about(known, first), [ev.LoggingChanged(is_logged=is_logged, until=last)]),
        loosens=[] if is_logged else [f"table {known.name} has no hand log {span}"],
        relogged_table=known.name,
    )


def _rule_changes(
    setup: Setup, known: Table, table: Table, start: datetime
) -> Iterator[Change | Fault]:
    """New rules override whatever was to apply from their start on."""
    later = [change.applies_from for change in known.changes if change.applies_from > start]
    replaced = [_with_defaults(table, known.rules_at(moment)) for moment in (start, *later)]
    keys = [key for key in table.first_rules if any(_differs(table, old, key) for old in replaced)]
    if not keys:
        return
    what = f"{', '.join(keys)} at table {known.name}"
    due = known.changes[-1].applies_from if known.changes else start
    due_text, at = setup.calendar.local_text(due), setup.calendar.local_text(start)
    latest = _with_defaults(table, known.latest_rules)
    is_edited = any(_differs(table, latest, key) for key in table.first_rules)
    if start < due < start + _LONGEST_NOTICE and not setup.applies_from and not is_edited:
        # Running setup again, perhaps to add a table, must not bring a planned change forward.
        yield still_planned(f"the new {what}", due_text)
    elif obstacle := _obstacle_to_new_rules(setup, known, start):
        cause = f"the rules of table {known.name} cannot change from {at}: {obstacle}"
        remedy = words("Give ", parameter("applies_from"), " a later time.")
        yield Fault(("tables", table.name), cause, remedy)
    else:
        lines = [f"Changed {what} from {at}."]
        if due > start:
            lines.append(f"That replaces the change dated {due_text}.")
        if start >= setup.now + _LONGEST_NOTICE:
            lines.append("That is far ahead. If the year is wrong, run setup again.")
        subject = _about(known, setup.calendar.gaming_day(start), at)
        draft = Draft(subject, [ev.RulesChanged(rules=dict(table.first_rules))])
        yield Change("\n".join(lines), draft, list(_loosened_rules(known, table, replaced)))


def _obstacle_to_new_rules(setup: Setup, table: Table, start: datetime) -> str | None:
    latest = setup.play.get(table.name, TablePlay()).latest_hand_at
    if (day := setup.calendar.gaming_day(start)) < setup.first_open_day:
        return f"{day} is closed"
    if latest and latest >= start:
        return f"its latest hand began at {setup.calendar.local_text(latest)}"
    return None


def _loosened_rules(known: Table, table: Table, replaced: list[Settings]) -> Iterator[str]:
    """A game declares which way its limits are looser, as the casino's settings do."""
    for key, setting in GAMES[table.game].rules_model.model_fields.items():
        now = table.first_rules.get(key)
        for way in (mark for mark in setting.metadata if isinstance(mark, Looser)):
            values = (old.get(key) for old in replaced if old)
            if tighter := [was for was in values if was != now and way.is_looser(was, now)]:
                yield difference_in_words(("tables", known.name, key), tighter[0], now)


def _with_defaults(table: Table, rules: Settings) -> Settings:
    """Fills in the settings that are newer than the table."""
    return GAMES[table.game].rules_model.stored(rules).model_dump() if rules else {}


def _differs(table: Table, old: Settings, key: str) -> bool:
    return key not in old or old[key] != table.first_rules[key]


def _about(table: Table, day: str, at: str | None = None) -> Subject:
    return Subject(entry_id("table", id_key(table.name)), "table", day, table.name, at=at)
