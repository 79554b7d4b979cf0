"""Loads each counted table's days, for the rule on odd counts."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from functools import cache, partial

from domain.accounting.accounts import places, split_account
from domain.accounting.flows import DROP, FEES, FILLS, MARKERS, WIN, figure_fed, flows_of
from domain.calendar import Period, shift_day
from domain.house.house import Table
from domain.rules.hold import base_hold, base_periods
from domain.rules.patterns.odd_count import CountedDay, CountedTable, hold_adrift, odd_day
from domain.rules.patterns.sightings import Clue, Sighting, window_to
from projections.facts.patterns.search import Search, each_day
from projections.models import evidence
from projections.models.days import days_with_entries
from projections.models.totals import Flows

_FIGURES = (DROP, MARKERS, WIN, FILLS, FEES)


def odd_counts(search: Search) -> Iterator[Sighting]:
    tables = [table for table in search.books.house.tables.values() if table.is_ever_unlogged]
    if not tables:
        return
    first = {day: window_to(shift_day(day, -1)).first for day in search.fresh_days}
    wanted = {day for last in first for day in each_day(Period(first[last], last))}
    month = Period(search.asked.last[:8] + "01", search.asked.last)
    has_ended = _has_ended(search, month)
    by_table = _counted_days(search, tables, sorted(wanted))
    flows_in = cache(partial(Flows, search.db))
    for table in tables:
        days = by_table[table.name]
        base = base_hold(search.controls_on(month.last), table.name, table.game, ())
        facts = CountedTable(
            table.name, None if base is None else float(base), partial(_papers, search, table.name)
        )
        found = [
            odd_day(facts, day, [past for past in days if first[day.day] <= past.day < day.day])
            for day in days
            if day.day in first and search.asked.holds(day.posting_day)
        ]
        if has_ended:
            totals = (_total(flows_in(period), table.name) for period in base_periods(month))
            earlier = None if base is not None else next((one for one in totals if one.drop), None)
            of_month = [day for day in days if month.holds(day.day)]
            found.append(hold_adrift(facts, of_month, month.last, earlier))
        yield from filter(None, found)


def _has_ended(search: Search, month: Period) -> bool:
    """Its last day is over, and the files have got that far."""
    is_whole = shift_day(month.last, 1).endswith("-01") and month.last < search.today
    return is_whole and any(days_with_entries(search.db, Period(month.last)))


def _counted_days(
    search: Search, tables: Sequence[Table], days: Sequence[str]
) -> dict[str, list[CountedDay]]:
    at = [places(table.name) for table in tables]
    accounts = [account for one in at for account in (one.tray, one.drop_box, one.fee_box)]
    flows = [flow for figure in _FIGURES for flow in flows_of(figure)]
    figures: dict[tuple[str, str], Counter[str]] = defaultdict(Counter)
    posted: dict[tuple[str, str], str] = defaultdict(str)
    counted = set()
    for day, account, flow, cents, posting_day in evidence.moved_by_day(
        search.db, days, accounts, flows
    ):
        place, name = split_account(account)
        if figure := figure_fed(flow, place):
            figures[name, day][figure.name] += figure.sign * cents
            posted[name, day] = max(posted[name, day], posting_day)
        if flow.startswith("counted-"):  # until its count has come, a day has only its slips
            counted.add((name, day))
    by_table = defaultdict(list)
    for name, day in sorted(counted):
        own, is_banked = figures[name, day], search.books.house.table(name).is_banked
        if (drop := own["drop"] + own["markers"]) > 0 or not is_banked:
            win = own["win"] if is_banked else None
            when = day, posted[name, day]
            by_table[name].append(CountedDay(*when, drop, win, own["fills"], own["fees"]))
    return by_table


def _total(flows: Flows, table: str) -> CountedDay:
    drop = flows.figure(table, DROP) + flows.figure(table, MARKERS)
    return CountedDay("", "", drop, flows.figure(table, WIN))


def _papers(search: Search, table: str, day: str) -> list[Clue]:
    return list(map(Clue._make, evidence.counts_and_fills(search.db, table, day)))
