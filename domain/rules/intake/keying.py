"""The paper forms that a clerk keys in: what each asks for, and the row that it becomes.

A count's form holds no expected figure, so that the count is blind.
"""

from collections.abc import Collection, Iterator, Mapping
from typing import NamedTuple

from domain.accounting.holdings import holdings_of
from domain.entries.actions import ACTIONS
from domain.entries.columns import SLIP_COLUMNS
from domain.house.house import House
from domain.money import dollars
from domain.problems import refusal
from domain.rules.intake.denominations import LOOSE_COIN, denomination_name

_USUAL_CHIPS = (50, 100, 500, 2_500, 10_000, 50_000, 100_000, 500_000)  # if [chips] names none
_BILLS = (100, 200, 500, 1_000, 2_000, 5_000, 10_000)
_CELLS_OF_BILLS = ("drop", "cash")
_CELLS_OF_PAPER = ("checks", "markers", "reserve")  # each is one amount


class CountCell(NamedTuple):
    name: str  # as a count sheet's column is named
    denominations: tuple[str, ...]  # such as "$25"; the last, "coin", is given in dollars
    is_counted: bool


class CountPlace(NamedTuple):
    name: str
    kind: str  # table, fund or cage
    cells: tuple[CountCell, ...]


def count_form(house: House, day: str, counted: Collection[tuple[str, str]]) -> list[CountPlace]:
    """Every place that can be counted on a day. `counted` has the (place, cell) already booked."""

    def cell(place: str, name: str) -> CountCell:
        sizes = denominations_of(house, day, name)
        return CountCell(name, tuple(map(denomination_name, sizes)), (place, name) in counted)

    return [
        CountPlace(place, kind, tuple(cell(place, name) for name in cells))
        for place, kind, cells in _places(house, day)
    ]


def _places(house: House, day: str) -> Iterator[tuple[str, str, list[str]]]:
    for _, table in sorted(house.tables.items()):
        if table.opened_on <= day <= (table.retired_on or day):
            has_own_jackpot = table.has_jackpot and not house.fund_terms(table.name, day).is_shared
            boxes = ["fees"] * table.has_fee_box + ["jackpot"] * has_own_jackpot
            yield table.name, "table", ["opener", "closer", "drop", *boxes]
    for fund in house.all_funds():
        if fund.is_shared and fund.opened_on <= day:
            yield fund.name, "fund", ["jackpot", "reserve"]
    for cage in house.cages.values():
        if cage.first_day <= day:
            yield cage.name, "cage", list(holdings_of(cage.name))


def denominations_of(house: House, day: str, cell: str) -> tuple[int, ...]:
    """In cents, smallest first, and then loose coin."""
    if cell in _CELLS_OF_PAPER:
        return ()
    chips = sorted(set(house.casino_on(day).chips.values())) or _USUAL_CHIPS
    return (*(_BILLS if cell in _CELLS_OF_BILLS else chips), LOOSE_COIN)


def keyed_cell(cell: str, figures: Mapping[int, int], total: int | None) -> dict[str, str]:
    """One cell's columns of a count sheet, in dollars.

    `figures` has the number of pieces of each denomination, and loose coin in cents. A `total`
    that is given beside them must be their sum.
    """
    amounts = {size: number * (size or 1) for size, number in figures.items()}
    added = sum(amounts.values())
    if amounts and total not in (None, added):
        raise refusal(
            f"the {cell} is {dollars(total or 0):,}, but its denominations make {dollars(added):,}",
            "Check each figure against the paper, and correct the one that is wrong.",
        )
    parts = {f"{cell} {denomination_name(size)}": cents for size, cents in amounts.items()}
    columns = {**parts, cell: added if total is None else total}
    return {name: str(dollars(cents)) for name, cents in columns.items()}


def slip_form(action_name: str) -> dict[str, bool]:
    """The columns that one kind of slip may fill in, and whether each is needed."""
    action = ACTIONS[action_name]
    stored = {field for event in action.events for field in event.__struct_fields__}
    columns = {"time": True, **({"table": action.needs_table} if action.at_table else {})}
    columns |= {name: is_needed for name, is_needed in action.cells.items() if name != "cards"}
    columns["ref"] = action.needs_ref
    columns |= {column.name: False for column in SLIP_COLUMNS if column.name in stored}
    if action.tenders[1:]:
        columns["tender"] = False
    return columns | {"signed_by": False, "note": False}
