"""Opening a cage, and correcting a mistyped opening."""

from collections.abc import Iterator

from domain import events as ev
from domain.booking import Draft, Subject
from domain.calendar import BEGINNING
from domain.house.cages import Cage
from domain.ids import id_key
from domain.money import dollars
from domain.rules.house_changes.setup import Change, Setup
from domain.settings import Fault


def cage_changes(setup: Setup) -> Iterator[Change | Fault]:
    """An opening can be corrected until its day is closed. Both versions stay on record."""
    known, given = setup.known.cages if setup.known else {}, setup.house.cages
    taken = {*setup.house.tables, *(setup.known.tables if setup.known else ())}
    for name in {**known, **given}:
        was, cage = known.get(name), given.get(name)
        if cage and id_key(name) in taken:
            cause = f"the house has a table called {name}, which is a cage's name in reports"
            yield Fault(cage.section, cause, "A cage and a table cannot have one name.")
        elif cage and not cage.is_main and not setup.house.main_cage:
            cause = f"{name} needs the main cage beside it"
            yield Fault(cage.section, cause, "Add [cage], with opening_cash and opening_chips.")
        elif cage and any(id_key(name) == id_key(other) for other in given.keys() - {name}):
            cause = f"the cage {name} is set up twice"
            yield Fault(cage.section, cause, "Letter case does not make a new cage.")
        elif was == cage:
            continue
        elif was and (obstacle := _obstacle(setup, was, cage)):
            kept = ", ".join(f"{key} = {value}" for key, value in _as_written(was))
            cause = f"the opening of {was.called} can no longer change: {obstacle}"
            yield Fault(was.section, cause, f"Put [{'.'.join(was.section)}] back to {kept}.")
        elif cage and cage.first_day < setup.first_open_day:
            cause = f"{cage.opens_on} is closed" if cage.opens_on else "some days are closed"
            yield Fault(
                (*cage.section, "opens_on"),
                f"{'.'.join(cage.section)}.opens_on must be an open day: {cause}",
                f"Give the day of its opening count, such as: opens_on = {setup.first_open_day}",
            )
        else:
            yield from _openings(was, cage)


def _obstacle(setup: Setup, was: Cage, cage: Cage | None) -> str | None:
    if was.first_day < setup.first_open_day:
        return "its first day is closed"
    used_on = setup.cages_first_used.get(was.name)
    if used_on and (cage is None or used_on < cage.first_day):
        return f"it has a count or a slip on {used_on}"
    return None


def _as_written(cage: Cage) -> Iterator[tuple[str, object]]:
    yield "opening_cash", dollars(cage.opening_cash)
    yield "opening_chips", dollars(cage.opening_chips)
    if cage.opening_chips_outstanding:
        yield "opening_chips_outstanding", dollars(cage.opening_chips_outstanding)
    if cage.opens_on:
        yield "opens_on", cage.opens_on


def _openings(was: Cage | None, cage: Cage | None) -> Iterator[Change]:
    if was:
        summary = f"Took back the earlier opening of {was.called}."
        yield Change(summary, _draft(was, -1))
    if cage:
        since = "the ledger's first day" if cage.first_day == BEGINNING else cage.first_day
        held = (
            f"{dollars(cage.opening_cash):,} in cash and {dollars(cage.opening_chips):,} in chips"
        )
        summary = f"Opened {cage.called} from {since}, with {held}."
        yield Change(summary, _draft(cage, 1))


def _opened(cage: Cage, sign: int) -> ev.CageOpened:
    cash, chips = sign * cage.opening_cash, sign * cage.opening_chips
    if cage.is_main and not cage.opening_chips_outstanding:
        return ev.CageOpened(cash=cash, chips=chips)
    outstanding = sign * cage.opening_chips_outstanding
    return ev.NamedCageOpened(cash=cash, chips=chips, cage=cage.name, outstanding=outstanding)


def _draft(cage: Cage, sign: int) -> Draft:
    return Draft(Subject("casino", "casino", cage.first_day), [_opened(cage, sign)])
