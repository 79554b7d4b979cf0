"""Changing the casino's settings: from which day each applies, and whether it loosens a control."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import asdict, fields
from typing import Any, NamedTuple, get_args

from domain import events as ev
from domain.booking import Draft, Subject
from domain.calendar import BEGINNING, add_days, month_end
from domain.games import is_whole_number
from domain.house.casino import SECTION, Casino, dated_sections, looser_way
from domain.house.dating import (
    Path,
    SettingChange,
    Starts,
    default_start,
    differing,
    first_of_month,
    flattened,
    values_from,
)
from domain.house.house import House
from domain.house.tax import percent_text
from domain.money import dollars
from domain.rules.house_changes.release_2 import as_release_2_stored
from domain.rules.house_changes.setup import Change, Setup, still_planned
from domain.settings import Fault
from domain.steps import parameter, words


class _Dated(NamedTuple):
    """One setting's new value, and its first day."""

    path: Path
    day: str
    value: Any
    replaced: Sequence[Any]  # the other values that were in force or planned from that day on


def settings_changes(setup: Setup) -> Iterator[Change | Fault]:
    casino, known = setup.house.casino, setup.known
    if known is None:
        yield Change(f"Set up {casino.name}.", _draft(BEGINNING, asdict(casino)))
        return
    yield from _fixed_settings(setup, known.casino)
    changed = f"Changed the settings of {casino.name}."
    if request := setup.release_2_request:
        settings = as_release_2_stored(casino, is_strict=request.is_strict)
        stored = Casino.from_settings(request.stored_settings)
        was_strict = request.stored_settings.get("controls", {}).get("strict", False)
        if (stored, was_strict) != (casino, request.is_strict):
            yield Change(changed, _draft(setup.open_today, settings))
        return

    yield from _planned_without_a_date(setup, known.casino)
    dated = list(_dated_settings(setup, known))
    yield from dict.fromkeys(filter(None, (_too_early(setup, known, each) for each in dated)))
    if dated or known.casino != casino:
        lines = [changed, *_told_by_day(dated)]
        draft = _draft(setup.open_today, asdict(casino), dated)
        yield Change("\n".join(lines), draft, list(_loosened(dated)))
    if setup.applies_from is None:
        yield from _planned_settings(setup, known, {each.path for each in dated})


def difference_in_words(path: Path, was: object, now: object) -> str:
    return f"{'.'.join(path)} from {value_in_words(path, was)} to {value_in_words(path, now)}"


def value_in_words(path: Path, value: object) -> str:
    if path == ("tax", "brackets") and isinstance(value, list):
        rates = (f"{percent_text(rate)} above {dollars(start):,}" for start, rate in value)
        return ", ".join(rates) or "unset"
    if type(value) is int and not any(map(is_whole_number, path)):
        return f"{dollars(value):,}"
    return "unset" if value is None else str(value)


def _fixed_settings(setup: Setup, known: Casino) -> Iterator[Fault]:
    """Every entry's gaming day was worked out from these."""
    for key in ("timezone", "day_starts") if setup.has_entries else ():
        if (was := getattr(known, key)) != getattr(setup.house.casino, key):
            cause = f"casino.{key} cannot change once anything is booked"
            yield Fault(("casino", key), cause, f'Put it back to "{was}".')


def _planned_without_a_date(setup: Setup, known: Casino) -> Iterator[Fault]:
    """A key under [casino] has one value, which is in force at once. Only shifts have dates."""
    if setup.applies_from is None or setup.day <= setup.open_today:
        return
    for key in fields(Casino):
        is_plain = key.name != "shifts" and SECTION not in get_args(key.type)
        if is_plain and getattr(known, key.name) != getattr(setup.house.casino, key.name):
            cause = f"casino.{key.name} changes at once, so it cannot wait until {setup.day}"
            yield Fault(("casino", key.name), cause, "Put it back for now, and change it that day.")


def _dated_settings(setup: Setup, known: House) -> Iterator[_Dated]:
    """With no day given, only what was edited changes, so a planned change keeps its day."""
    old, new = flattened(asdict(known.casino)), flattened(asdict(setup.house.casino))
    histories = known.setting_histories
    for path in {**new, **histories} if setup.applies_from else differing(old, new):
        if starts := dated_sections().get(path[0]):
            history, value = histories.get(path, ()), new.get(path)
            day = _first_day(setup, starts, history)
            replaced = [was for was in values_from(history, day) if was != value]
            if replaced:
                yield _Dated(path, day, value, replaced)


def _first_day(setup: Setup, starts: Starts, history: Sequence[SettingChange]) -> str:
    if setup.applies_from is None:
        new_month = first_of_month(setup.first_day_never_closed)
        return default_start(starts, history, setup.first_open_day, new_month)
    if starts is Starts.OPEN_MONTH and setup.day != first_of_month(setup.day):
        return add_days(month_end(setup.day), 1)
    return setup.day


def _too_early(setup: Setup, known: House, change: _Dated) -> Fault | None:
    section = change.path[0]
    starts, history = dated_sections()[section], known.setting_histories.get(change.path, ())
    new_month = first_of_month(setup.first_day_never_closed)
    earliest = default_start(starts, history, setup.first_open_day, new_month)
    if change.day >= earliest:
        return None
    obstacle = "that day is closed"
    if starts is Starts.OPEN_MONTH:
        obstacle = "that month has been closed, and keeps its rates for good"
    remedy = words("The earliest is ", parameter("applies_from", earliest), ".")
    return Fault((section,), f"[{section}] cannot change from {change.day}: {obstacle}", remedy)


def _loosened(dated: Sequence[_Dated]) -> Iterator[str]:
    for path, day, value, replaced in dated:
        way = looser_way(path)
        if tighter := [was for was in replaced if way and way.is_looser(was, value)]:
            since = "" if day == BEGINNING else f", starting on {day}"
            yield difference_in_words(path, tighter[0], value) + since


def _told_by_day(dated: Sequence[_Dated]) -> Iterator[str]:
    for path, day, value, replaced in dated:
        since = "For all days" if day == BEGINNING else f"Starting on {day}"
        yield f"{since}: {difference_in_words(path, replaced[0], value)}."


def _planned_settings(setup: Setup, known: House, changing: set[Path]) -> Iterator[Change]:
    planned: defaultdict[str, list[str]] = defaultdict(list)
    for path, history in known.setting_histories.items():
        if path not in changing and history[-1].day > setup.open_today:
            planned[history[-1].day].append(".".join(path))
    for day, names in sorted(planned.items()):
        yield still_planned(f"the new {', '.join(names)}", day)


def _draft(day: str, settings: dict[str, Any], dated: Sequence[_Dated] = ()) -> Draft:
    dates = [ev.SettingDated(path=each.path, day=each.day) for each in dated]
    return Draft(Subject("casino", "casino", day), [*dates, ev.CasinoConfigured(settings=settings)])
