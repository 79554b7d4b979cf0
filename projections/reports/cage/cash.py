"""The cash worklist: what each person paid in, and took out, in one gaming day."""

from collections.abc import Iterator, Sequence
from typing import Annotated

from domain.calendar import Period
from domain.ids import ANONYMOUS
from domain.money import dollars
from domain.rules.worklists import CashWorklist, Unrated
from domain.steps import parameter, step, words
from projections.books import Books
from projections.facts.worklists import cash_worklist, controls_on
from projections.report import Column, Option, Report, Value, money, tabulate
from projections.reports.cage.forms import FORM_COLUMNS, form_cells

_COLUMNS = (
    Column("day", "day"),
    Column("player"),
    Column("direction", label="way"),
    money("amount", totalled=False),
    Column("slips", "count", minor=1),
    Column("needs"),
    money("largest", totalled=False, minor=2),
    Column("entry", minor=3),
    money("unrated", totalled=False, minor=3),  # all of that day's, in that direction
    money("with_look_alikes", totalled=False, minor=3),
    *FORM_COLUMNS,
)
_UNRATED_COLUMNS = (
    Column("day", "day"),
    Column("direction"),
    money("amount"),
    Column("slips", "count", totalled=True),
    money("largest", totalled=False),
)


def cash_report(
    books: Books,
    period: Period,
    *,
    unrated: Annotated[bool, Option("List each day's unrated cash instead.")] = False,
) -> Report:
    """List cash over the currency-report and log thresholds.

    Cash in and cash out are totalled apart, for each person and gaming day, at all the tables and
    cages together. Every slip in cash counts. Checks, wires and chips do not.

    A row needs a currency-report, a log, or an amendment if it was filed and has since fallen. An
    unrated slip is listed only if it passes a threshold alone; the column unrated has all of that
    day's in its direction.
    """
    cash = cash_worklist(books, period)
    if unrated:
        days = [(*key, *figures) for key, figures in sorted(cash.unrated.items())]
        return tabulate(f"Unrated cash, {period}", _UNRATED_COLUMNS, days)
    controls = controls_on(books, period.last)
    thresholds = (
        f"A currency report is for more than {dollars(controls.currency_report):,}, and the log"
        f" for {dollars(controls.cash_log):,} or more, in or out, a person a gaming day."
        f" Slips of {ANONYMOUS} are judged one by one."
    )
    notes = [thresholds, *_notes(cash)]
    return tabulate(f"Cash worklist, {period}", _COLUMNS, _rows(books, cash), notes)


def _rows(books: Books, cash: CashWorklist) -> Iterator[Sequence[Value]]:
    groups = {
        (group.day, player, group.direction): group
        for group in cash.look_alikes
        for player in group.players
    }
    for total, form in cash.listed:
        controls = controls_on(books, total.day)
        group = groups.get((total.day, total.player, total.direction))
        yield (
            total.day,
            total.player,
            total.direction,
            total.cents,
            total.slips,
            total.needs(controls),
            total.largest,
            total.entry if total.slips == 1 else None,
            cash.unrated.get((total.day, total.direction), Unrated()).cents,
            group.cents if group else None,
            *form_cells(form, total.cents, controls, *([group.detail] if group else [])),
        )


def _notes(cash: CashWorklist) -> Iterator[str]:
    if days := {day for day, _ in cash.unrated}:
        paid_in, paid_out = (
            dollars(sum(each.cents for (_, way), each in cash.unrated.items() if way == direction))
            for direction in ("in", "out")
        )
        by_day = (" Add ", parameter("unrated"), " for each day's.") if len(days) > 1 else ()
        yield words(f"Unrated cash, in all: {paid_in:,} in and {paid_out:,} out.", *by_day)
    for group in cash.look_alikes:
        merge = step("merge-players", group.players[0], group.players[-1])
        yield words(
            f"On {group.day}, {group.detail}, which needs a currency report. If so: ", merge
        )
