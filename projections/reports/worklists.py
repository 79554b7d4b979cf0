"""The three worklists together: what is on them, and what has yet to be filed."""

from typing import NamedTuple

from domain.calendar import Period, parse_day
from domain.commands import command_line
from domain.money import dollars
from domain.problems import refusal
from projections.books import Books
from projections.cash_totals import Cash, LookAlikes
from projections.filing import LETTERS, Item, day_of_item, item_id
from projections.reports.payouts import large_payouts, w2g_wins

_FORMS = {"cash": "currency report", "w2g": "W-2G", "jackpot-payouts": "payout record"}


class Unfiled(NamedTuple):
    id: str
    day: str
    table: str | None
    cents: int
    detail: str
    next: str  # the command that answers it


def unfiled_items(books: Books, period: Period) -> list[Unfiled]:
    """Currency reports, W-2Gs and payout records; and ids that would need a report as one person.

    Cash that needs only the log is left out, unless it was filed and has changed.
    """
    cash = Cash(books, period)
    items = [
        item for total, item in cash.listed if item.filing or cash.needs(total) == "currency-report"
    ]
    items += (item for wins in (w2g_wins, large_payouts) for _, item in wins(books, period))
    unfiled = [_unfiled(item) for item in items if not item.is_filed]
    return sorted(
        [*unfiled, *map(_in_doubt, cash.look_alikes)], key=lambda each: (each.day, each.id)
    )


def item_named(books: Books, name: str) -> Item:
    name = name.strip().upper()
    if day := day_of_item(name):
        if name.startswith(LETTERS["cash"]):
            items = [item for _, item in Cash(books, Period.of(day)).listed]
        else:  # a late hand is posted after its day
            wins = w2g_wins if name.startswith(LETTERS["w2g"]) else large_payouts
            items = [item for _, item in wins(books, Period(parse_day(day)))]
        for item in items:
            if item.id == name:
                return item
    remedy = "Copy it from the item column of report cash, report w2g or report jackpot-payouts."
    raise refusal(f"no worklist has an item {name}", remedy)


def described(item: Item) -> str:
    way = f" {item.about}" if item.worklist == "cash" else ""
    return f"{_FORMS[item.worklist]} for {item.player}, {dollars(item.cents):,}{way} on {item.day}"


def _unfiled(item: Item) -> Unfiled:
    detail = "; ".join((f"the {described(item)} is not marked filed", *item.notes))
    answer = command_line("mark-filed", item.id, "--ref", "REF")
    return Unfiled(item.id, item.day, item.table, item.cents, detail, answer)


def _in_doubt(group: LookAlikes) -> Unfiled:
    """It is no item until they are merged. If they are two people, it can only be accepted."""
    name = item_id("cash", group.day, "", group.direction, *group.players)
    answer = command_line("merge-players", group.players[0], group.players[-1])
    return Unfiled(name, group.day, None, group.cents, group.detail, answer)
