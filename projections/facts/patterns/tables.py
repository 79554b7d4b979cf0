"""Loads each counted table's days, for the rule on odd counts."""

from collections.abc import Iterator, Sequence
from functools import cache, partial

from domain.accounting.accounts import places
from domain.accounting.flows import DROP, FILLS, MARKERS, WIN, flows_of
from domain.calendar import Period, shift_day
from domain.house.house import Table
from domain.rules.patterns.odd_count import CountedDay, CountedTable, hold_adrift, odd_day
from domain.rules.patterns.sightings import Clue, Sighting, window_to
from domain.rules.revenue.hold import base_hold, base_periods
from projections.facts.patterns.search import Search, each_day
from projections.models.days import days_with_entries
from projections.models.queries import evidence
from projections.models.totals import Flows

# All but the fees pass through the tray, so that one row of totals holds a table's day.
_RATED, _UNRATED, _COUNTED_WIN = ("buy-in", "marker"), ("counted-drop",), ("counted-win",)


def odd_counts(search: Search) -> Iterator[Sighting]:
    month = Period(search.asked.last[:8] + "01", search.asked.last)
    has_ended = _has_ended(search, month)
    if not (search.fresh_days or has_ended):
        return
    tables = [table for table in search.books.house.tables.values() if table.is_ever_unlogged]
    first = {day: window_to(shift_day(day, -1)).first for day in search.fresh_days}
    spans = [*(Period(first[day], day) for day in first), *[month] * has_ended]
    by_table = _counted_days(search, tables, _days_of(spans))
    flows_in = cache(partial(Flows, search.db))
    for table in tables:
        days = by_table[table.name]
        base = base_hold(search.controls_on(month.last), table.name, table.game, ())
        facts = CountedTable(
            table.name,
            None if base is None else float(base),
            partial(_papers, search, table.name),
            partial(evidence.most_chips_from_a_cage, search.db),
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


def _days_of(spans: Sequence[Period]) -> list[str]:
    days: list[str] = []
    for span in sorted(spans, key=lambda span: span.first):
        days += each_day(
            Period(max(span.first, shift_day(days[-1], 1)) if days else span.first, span.last)
        )
    return days


def _counted_days(
    search: Search, tables: Sequence[Table], days: Sequence[str]
) -> dict[str, list[CountedDay]]:
    """A closed day is read as it was signed, unless a late entry has just changed it."""
    accounts = [places(table.name).tray for table in tables]
    accounts += (places(table.name).fee_box for table in tables if table.has_fee_box)
    groups = _RATED, _UNRATED, _COUNTED_WIN, flows_of(WIN), flows_of(FILLS), ("counted-fees",)
    rows = evidence.posted_by_day(search.db, days, accounts, groups)
    for day in search.late_days:
        rows += evidence.moved_on(search.db, day, accounts, groups)
    sums = {(account, day): figures for day, account, *figures in rows}
    by_table: dict[str, list[CountedDay]] = {table.name: [] for table in tables}
    for table in tables:
        at = places(table.name)
        for day in days:
            posted, *of_tray, _ = sums.get((at.tray, day), (day, 0, 0, 0, 0, 0, 0))
            fees_posted, *_, fees = sums.get((at.fee_box, day), (day, 0))
            rated, unrated, counted_win, win, fills = of_tray
            drop = -rated - unrated  # the chips that were sold left the tray
            # Until its count has come, a day has only its slips.
            if (unrated or counted_win or fees) and (drop > 0 or not table.is_banked):
                figures = drop, win if table.is_banked else None, fills, fees, -rated
                by_table[table.name].append(CountedDay(day, max(posted, fees_posted), *figures))
    return by_table


def _total(flows: Flows, table: str) -> CountedDay:
    drop = flows.figure(table, DROP) + flows.figure(table, MARKERS)
    return CountedDay("", "", drop, flows.figure(table, WIN))


def _papers(search: Search, table: str, day: str) -> list[Clue]:
    return list(map(Clue._make, evidence.counts_and_fills(search.db, table, day)))
