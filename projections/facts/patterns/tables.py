"""Loads each counted table's days, for the rule on odd counts."""

from collections.abc import Iterator, Sequence
from datetime import UTC, datetime
from functools import cache, partial

from msgspec.structs import replace

from domain.accounting.accounts import places
from domain.accounting.flows import DROP, FILLS, MARKERS, WIN, flows_of
from domain.calendar import Period, add_days, month_end
from domain.house.house import Table
from domain.rules.patterns.counted_tables import CountedDay, CountedTable, won_beyond_its_drop
from domain.rules.patterns.odd_count import hold_adrift, odd_day
from domain.rules.patterns.sightings import Clue, Sighting, grouped, window_to
from domain.rules.revenue.hold import base_hold, base_periods
from projections.facts.patterns.search import Search, each_day
from projections.models.days import days_with_entries
from projections.models.queries import evidence
from projections.models.totals import Flows
from projections.store.database import Record

# All but the fees pass through the tray, so that one row of totals holds a table's day.
_RATED, _UNRATED, _COUNTED_WIN = ("buy-in", "marker"), ("counted-drop",), ("counted-win",)
_OF_THE_TRAY = _RATED, _UNRATED, _COUNTED_WIN, flows_of(WIN), flows_of(FILLS)


def odd_counts(search: Search) -> Iterator[Sighting]:
    month = Period(search.asked.last[:8] + "01", search.asked.last)
    has_ended = _has_ended(search, month)
    if not (search.fresh_days or has_ended):
        return
    tables = _counted_tables(search)
    first = {day: window_to(add_days(day, -1)).first for day in search.fresh_days}
    spans = [*(Period(first[day], day) for day in first), *[month] * has_ended]
    by_table = _counted_days(search, tables, _days_of(spans))
    flows_in = cache(partial(Flows, search.db))

    def sisters(table: Table, day: str) -> list[CountedDay]:
        others = (other for other in tables if other.game == table.game and other is not table)
        days = (one for other in others for one in by_table[other.name])
        return [one for one in days if first[day] <= one.day <= day]

    for table in tables:
        days = by_table[table.name]
        base = _base(search, table, month.last)
        facts = CountedTable(
            table.name,
            base,
            partial(_papers, search, table.name),
            partial(evidence.most_chips_from_a_cage, search.db),
            partial(evidence.most_won_by_a_patron, search.db, table.name),
            partial(_shifts, search, table),
            partial(sisters, table),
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


def best_win_beyond_drop(search: Search, period: Period) -> int:
    """The most that one counted table won, on one of these days, beyond what its drop explains."""
    tables = [table for table in _counted_tables(search) if table.is_banked]
    by_table = _counted_days(search, tables, each_day(window_to(period.last))) if tables else {}
    wins = (
        won_beyond_its_drop(
            day,
            [other for other in by_table[table.name] if other is not day],
            _base(search, table, day.day),
        )
        for table in tables
        for day in by_table[table.name]
        if period.holds(day.day)
    )
    return max(wins, default=0)


def _counted_tables(search: Search) -> list[Table]:
    return [table for table in search.books.house.tables.values() if table.is_ever_unlogged]


def _base(search: Search, table: Table, day: str) -> float | None:
    base = base_hold(search.controls_on(day), table.name, table.game, ())
    return None if base is None else float(base)


def _has_ended(search: Search, month: Period) -> bool:
    """Its last day is over, and the files have got that far."""
    is_whole = month.last == month_end(month.last) and month.last < search.today
    return is_whole and any(days_with_entries(search.db, Period(month.last)))


def _days_of(spans: Sequence[Period]) -> list[str]:
    days: list[str] = []
    for span in sorted(spans, key=lambda span: span.first):
        days += each_day(
            Period(max(span.first, add_days(days[-1], 1)) if days else span.first, span.last)
        )
    return days


def _counted_days(
    search: Search, tables: Sequence[Table], days: Sequence[str]
) -> dict[str, list[CountedDay]]:
    """A closed day is read as it was signed, unless a late entry has just changed it."""
    accounts = [places(table.name).tray for table in tables]
    accounts += (places(table.name).fee_box for table in tables if table.has_fee_box)
    groups = *_OF_THE_TRAY, ("counted-fees",)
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


def _shifts(search: Search, table: Table, day: CountedDay) -> list[CountedDay]:
    """The day's shifts, if each one in which chips moved has its own count. Or else the day."""
    hours, tray = search.books.house.shifts_on(day.day), places(table.name).tray
    rows = evidence.moved_by_entry(search.db, day.day, day.posting_day, tray, _OF_THE_TRAY)

    def shift_of(row: Record) -> str | None:
        moment = datetime.fromtimestamp(row[0], UTC)
        return next((shift.name for shift in hours if shift.holds(moment)), None)

    def fills_in(rows: Sequence[Record]) -> list[int]:
        return [fill for *_, fill in rows if fill > 0]

    shifts, whole = [], replace(day, each_fill=fills_in(rows))
    for name, own in grouped(rows, shift_of).items():
        _, rated, unrated, counted_win, win, fills = map(sum, zip(*own, strict=True))
        if not (rated or unrated or win or fills):
            continue
        if not (unrated or counted_win) or (drop := -rated - unrated) <= 0:
            return [whole]
        figures = drop, win, fills, 0, -rated, name, drop / day.drop, fills_in(own)
        shifts.append(CountedDay(day.day, day.posting_day, *figures))
    return shifts if len(shifts) > 1 else [whole]


def _total(flows: Flows, table: str) -> CountedDay:
    drop = flows.figure(table, DROP) + flows.figure(table, MARKERS)
    return CountedDay("", "", drop, flows.figure(table, WIN))


def _papers(search: Search, table: str, day: str) -> list[Clue]:
    return [Clue(*row) for row in evidence.counts_and_fills(search.db, table, day)]
