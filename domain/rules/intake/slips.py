"""What a slip must say for its action: its tender, its cage, and its further cells.

A cage's count sheet must name its cage in the same way.
"""

import re
from collections.abc import Mapping
from functools import cache
from typing import NamedTuple

from msgspec.structs import fields

from domain.accounting.holdings import IN_CASH, IN_CHIPS, holdings_of
from domain.entries.columns import SLIP_COLUMNS
from domain.entries.entries import SIGNERS
from domain.events import Played
from domain.events.action import Action, tenders_of
from domain.house.cages import Cage, cage_named
from domain.ids import DEALER, is_anonymous
from domain.problems import refusal

_FURTHER = [column.name for column in SLIP_COLUMNS if column.name not in ("tender", *SIGNERS)]
_HOW_TO_FILL_IN = {
    "to": "Name the cage that received it, in the column `to`.",
    "account": "Name the kind of expense, such as Repairs, in the column `account`.",
}


class WrittenSlip(NamedTuple):
    """A slip as its row has it. Text that the row does not have is empty."""

    action: Action
    day: str
    table: str
    player: str
    ref: str
    cells: Mapping[str, str]  # by the names in SLIP_COLUMNS; the tender is one of TENDERS


class SlipDetails(NamedTuple):
    cells: dict[str, str]  # without those that only give the default
    unused: list[str]  # the columns that were filled in, and mean nothing for this action


@cache
def _needed_by(event: type[Played]) -> list[str]:
    return [field.name for field in fields(event) if field.required and field.name in _FURTHER]


def slip_details(slip: WrittenSlip, cages: Mapping[str, Cage]) -> SlipDetails:
    """Refuses a slip that lacks what its action needs, or names a cage that is not open."""
    action = slip.action
    if action.needs_ref and not slip.ref:
        raise refusal(f"{action.name} needs a ref", "Fill in its number.")
    if action.is_for_rated and is_anonymous(slip.player):
        raise refusal(f"{action.name} needs a rated player", "Name the player whose money it is.")
    tender = _tender(slip)
    given = {column: cell for column in _FURTHER if (cell := slip.cells.get(column))}
    named = {
        column: _open_cage(cages, given[column], slip.day)
        for column in ("cage", "to")
        if column in given and (column == "cage" or "to" in action.event.__struct_fields__)
    }
    given |= {column: cage.name for column, cage in named.items()}
    if "cage" in named and named["cage"].is_main:
        del given["cage"]
    if "to" in named and named["to"].name == named.get("cage", cage_named(cages, "")).name:
        raise refusal(
            f"this {action.name} is from {named['to'].called} to itself",
            "Give the cage that sent it in `cage`, and the cage that received it in `to`.",
        )
    events = action.events_for(slip.table, tender)
    for column in _needed_by(events[0]):
        if column not in given:
            remedy = _HOW_TO_FILL_IN.get(column, f"Fill in the row's {column}.")
            raise refusal(f"{action.name} needs its `{column}`", remedy)
    usable = {name for event in events for name in event.__struct_fields__}
    cells = {column: cell for column, cell in given.items() if column in usable}
    if "account" in cells:
        cells["account"] = _account_name(cells["account"])
    if tender != action.tenders[0]:
        cells["tender"] = tender
    cells |= {column: cell for column in SIGNERS if (cell := slip.cells.get(column))}
    return SlipDetails(cells, [column for column in given if column not in usable])


def _tender(slip: WrittenSlip) -> str:
    action, tender = slip.action, slip.cells.get("tender")
    # A table hands over only chips, and takes only cash. A jackpot's table merely names it.
    at_table = IN_CASH if action.goes == "in" else IN_CHIPS
    is_at_table = bool(slip.table) and action.table_is_optional
    if not tender or tender == action.takes_in or action.name == "void-slip":
        return at_table if is_at_table else tenders_of(action.event)[0]
    if tender not in action.tenders:
        choices = " or ".join(action.tenders)
        remedy = f"Use {choices}." if action.tenders[1:] else f"Use {choices}, or empty the cell."
        raise refusal(f"{action.name} cannot be by {tender}", remedy)
    if is_at_table and tender != at_table:
        deals = "takes" if action.goes == "in" else "pays"
        raise refusal(
            f"a table {deals} only {at_table}, and this {action.name} at {slip.table}"
            f" is by {tender}",
            f"If it was at a cage, empty the table cell. If not, change the tender to {at_table}.",
        )
    if slip.player == DEALER and tender != IN_CHIPS:
        raise refusal(f"the house hand cannot be paid by {tender}", "Name the player.")
    return tender


def _open_cage(cages: Mapping[str, Cage], name: str, day: str) -> Cage:
    """The main cage takes slips even before it has an opening count. The others do not."""
    cage = cage_named(cages, name)
    if not cage.is_main:
        cage.refuse_unless_open_on(day)
    return cage


def _account_name(written: str) -> str:
    """`office supplies` is Office-Supplies, which any accounting package takes as it is."""
    parts = re.findall(r"[^\W_]+", written)
    if not parts:
        raise refusal(f"'{written}' is not a usable account", _HOW_TO_FILL_IN["account"])
    return "-".join(part[0].upper() + part[1:] for part in parts)


def counted_cage(cages: Mapping[str, Cage], name: str, day: str) -> Cage:
    """The cage that a row of a count sheet is about."""
    if not cages:
        raise refusal(
            "this is a count of the cage, and the house file has no [cage]",
            "Add it, with opening_cash and opening_chips, and run setup.",
        )
    if not name and len(cages) > 1:
        raise refusal(
            "the house has several cages, and this count names none",
            f"In the column `cage`, give one of: {', '.join(cages)}.",
        )
    cage = cage_named(cages, name)
    cage.refuse_unless_open_on(day)
    return cage


def counted_holdings(cage: Cage, cells: Mapping[str, int]) -> dict[str, int]:
    """On a sheet for all the cages, the others may show 0 for the markers that they never hold."""
    held = holdings_of(cage.name)
    if any(cents for name, cents in cells.items() if name not in held):
        raise refusal(
            f"{cage.name} cannot hold markers, since the main cage holds them all",
            "Add them to the main cage's count, and empty this cell.",
        )
    return {name: cents for name, cents in cells.items() if name in held}
