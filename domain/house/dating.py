"""Settings have dates. This works out which values are in force on a gaming day.

Each single setting, such as one player's credit limit, has a history of its own. So a change that
is planned for next month stays planned when another setting in its section changes today.
"""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from enum import Enum, auto
from typing import Any, NamedTuple

from domain.calendar import BEGINNING
from domain.settings import Settings

Path = tuple[str, ...]  # a setting's section and key, such as ("controls", "cash_log")


class Starts(Enum):
    """Marks a section of the house file as dated, and says when a change starts by default.

    Every setting in such a section needs a default. A section with no mark has one value for all
    days, which is the latest.
    """

    ALL_DAYS = auto()  # names and spellings, which judge nothing
    OPEN_DAY = auto()  # the first open day, since a closed day keeps what it was signed under
    OPEN_MONTH = auto()  # the first month that has never been closed


class SettingChange(NamedTuple):
    path: Path
    day: str  # the first gaming day with the new value
    value: Any  # None where the setting was taken out


def flattened(settings: Settings, within: Path = ()) -> dict[Path, Any]:
    """Every single setting that has a value."""
    found: dict[Path, Any] = {}
    for key, value in settings.items():
        if isinstance(value, Mapping):
            found |= flattened(value, (*within, key))
        elif value is not None:
            found[*within, key] = value
    return found


def differing(old: Mapping[Path, Any], new: Mapping[Path, Any]) -> list[Path]:
    return [path for path in {**new, **old} if old.get(path) != new.get(path)]


def settings_on(changes: Iterable[SettingChange], day: str) -> dict[str, Any]:
    """`changes` come in the order recorded, and a later one overrides whatever was planned."""
    values = {change.path: change.value for change in changes if change.day <= day}
    settings: dict[str, Any] = {}
    for (*sections, key), value in values.items():
        if value is not None:
            section = settings
            for name in sections:
                section = section.setdefault(name, {})
            section[key] = value
    return settings


def values_from(history: Sequence[SettingChange], first_day: str) -> Iterator[Any]:
    """Each value that one setting has on a day or is planned to have later, soonest first."""
    for day in sorted({first_day, *(change.day for change in history if change.day > first_day)}):
        yield next((change.value for change in reversed(history) if change.day <= day), None)


def default_start(
    starts: Starts, history: Sequence[SettingChange], first_open_day: str, first_new_month: str
) -> str:
    """When a change to one setting starts if no day is given."""
    if starts is Starts.OPEN_DAY:
        return first_open_day
    # The first tax brackets also cover the months before them, which had none to keep.
    if starts is Starts.OPEN_MONTH and any(change.value for change in history):
        return first_new_month
    return BEGINNING


def first_of_month(day: str) -> str:
    return f"{day[:7]}-01"
