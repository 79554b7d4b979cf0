"""Opening the cage, and mending a mistyped opening."""

from collections.abc import Iterator

from domain import events as ev
from domain.accounting.accounts import CAGE
from domain.booking import Draft, Subject
from domain.calendar import BEGINNING
from domain.house.casino import Cage
from domain.money import dollars
from domain.rules.house_changes.setup import Change, Setup
from domain.settings import Fault


def cage_changes(setup: Setup) -> Iterator[Change | Fault]:
    """A mistyped opening can be mended until the cage is counted or its first day is closed."""
    known, house = setup.known, setup.house
    was, cage = known.casino.cage if known else None, house.casino.cage
    if cage and (CAGE in house.tables or (known and CAGE in known.tables)):
        cause = "the house has a table called cage, which is the cage's name in reports"
        yield Fault(("cage",), cause, "Keep the cage in a ledger that has no such table.")
    elif was == cage:
        return
    elif was and (obstacle := _why_fixed(setup, was)):
        kept = f"opening_cash = {dollars(was.opening_cash)}"
        kept += f", opening_chips = {dollars(was.opening_chips)}"
        kept += f", opens_on = {was.opens_on}" if was.opens_on else ""
        cause = f"the cage's opening can no longer change: {obstacle}"
        yield Fault(("cage",), cause, f"Put [cage] back to {kept}.")
    elif cage and cage.first_day < setup.first_open_day:
        cause = f"{cage.opens_on} is closed" if cage.opens_on else "some days are closed"
        yield Fault(
            ("cage", "opens_on"),
            f"cage.opens_on must be an open day: {cause}",
            f"Give the day of its opening count, such as: opens_on = {setup.first_open_day}",
        )
    else:
        if was:
            undone = ev.CageOpened(cash=-was.opening_cash, chips=-was.opening_chips)
            yield Change("Took back the cage's earlier opening.", _draft(was, undone))
        if cage:
            opened = ev.CageOpened(cash=cage.opening_cash, chips=cage.opening_chips)
            since = "the ledger's first day" if cage.first_day == BEGINNING else cage.first_day
            held = f"{dollars(opened.cash):,} in cash and {dollars(opened.chips):,} in chips"
            yield Change(f"Opened the cage from {since}, with {held}.", _draft(cage, opened))


def _why_fixed(setup: Setup, cage: Cage) -> str | None:
    if cage.first_day < setup.first_open_day:
        return "its first day is closed"
    counted = setup.first_counted_days.get(CAGE)
    return counted and f"it was counted on {counted}"


def _draft(cage: Cage, event: ev.Event) -> Draft:
    return Draft(Subject("casino", "casino", cage.first_day), [event])
