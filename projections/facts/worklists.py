"""The three worklists together: what is on them, and what has yet to be filed."""

from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from domain.calendar import Period, parse_day
from domain.house.casino import Controls
from domain.money import dollars
from domain.problems import refusal
from projections.books import Books
from projections.facts.awards import PlayerAward, player_awards
from projections.facts.cash_totals import Cash, LookAlikes
from projections.facts.filing import LETTERS, Item, day_of_item, filings_in, item_id
from projections.models.house import controls_by_position

ListedAwards = Iterator[tuple[PlayerAward, Item]]
_FORMS = {"cash": "currency report", "w2g": "W-2G", "jackpot-payouts": "payout record"}


class Unfiled(NamedTuple):
    id: str
    day: str
    table: str | None
    cents: int
    detail: str
    next: Sequence[str]  # the words of the command that answers it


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


def large_payouts(books: Books, period: Period) -> ListedAwards:
    least = books.house.casino.controls.jackpot_record
    return _listed(books, period, "jackpot-payouts", least, lambda award: award.most >= least)


def w2g_wins(books: Books, period: Period) -> ListedAwards:
    versions = controls_by_position(books.db)

    def is_due(award: PlayerAward) -> bool:
        """Under any setting since its hand was booked, so that no change takes a win off."""
        first = max(position for position in versions if position < award.position)
        return any(_needs_w2g(award, versions[since]) for since in versions if since >= first)

    minimums = (cents for each in versions.values() for cents in each.w2g_minimums.values())
    return _listed(books, period, "w2g", min(minimums, default=0), is_due)


def _needs_w2g(award: PlayerAward, controls: Controls) -> bool:
    minimum = controls.w2g_minimum_in(int(award.paid_at[:4]))  # the calendar's year, not the day's
    return award.most >= max(minimum, controls.w2g_multiple * award.wager)


def _listed(
    books: Books, period: Period, worklist: str, least: int, is_due: Callable[[PlayerAward], bool]
) -> ListedAwards:
    """One that was filed stays, however it has shrunk, since its form must be put right."""
    filings = filings_in(books.db, worklist, Period(last=period.last))
    filed = {(filing.about, filing.player) for filing in filings.values()}
    for award in player_awards(books, period, least, filed):
        name = item_id(worklist, award.day, award.player, award.entry)
        if name in filings or (award.most and is_due(award)):
            about = award.player, award.entry, award.now, filings.get(name)
            yield award, Item(name, worklist, award.day, award.table, *about)


def _unfiled(item: Item) -> Unfiled:
    detail = "; ".join((f"the {described(item)} is not marked filed", *item.notes))
    answer = "mark-filed", item.id, "--ref", "REF"
    return Unfiled(item.id, item.day, item.table, item.cents, detail, answer)


def _in_doubt(group: LookAlikes) -> Unfiled:
    """It is no item until they are merged. If they are two people, it can only be accepted."""
    name = item_id("cash", group.day, "", group.direction, *group.players)
    answer = "merge-players", group.players[0], group.players[-1], "--reason", "REASON"
    return Unfiled(name, group.day, None, group.cents, group.detail, answer)
