"""Loads the slips and the play of the few patrons who moved large sums."""

from collections.abc import Callable, Iterator
from datetime import datetime
from functools import partial

from domain.accounting.holdings import IN_CHIPS
from domain.calendar import Period, shift_day
from domain.entries.actions import ACTIONS
from domain.ids import DEALER, is_anonymous
from domain.rules.patterns.chip_walking import DAYS_OF_GRACE, DAYS_WATCHED, chip_walking
from domain.rules.patterns.minimal_play import minimal_play
from domain.rules.patterns.patrons import Patron, PatronSlip, Room
from domain.rules.patterns.sightings import Clue, Sighting, window_to
from domain.rules.patterns.structuring import structuring
from projections.facts.patterns.search import Search, each_day
from projections.models import evidence

_Rule = Callable[[Patron, Room, Period], Iterator[Sighting]]


def _sightings(rule: _Rule, search: Search) -> Iterator[Sighting]:
    room = _room(search)
    for patron, is_newly_merged in search.once(_patrons):
        yield from rule(patron, room, search.days)
        if is_newly_merged:
            # The closed days cannot gain a row, so what the merge reveals goes to the next day.
            closed = window_to(shift_day(search.first_open_day, -1))
            revealed = rule(patron, room, closed)
            yield from (sighting._replace(day=search.first_open_day) for sighting in revealed)


structured_cash = partial(_sightings, structuring)
unplayed_cash = partial(_sightings, minimal_play)
walked_chips = partial(_sightings, chip_walking)


def _room(search: Search) -> Room:
    house = search.books.house

    def logs_play_on(day: str) -> bool:
        return any(table.is_logged_on(day) for table in house.tables.values())

    won = partial(evidence.won_at_counted_tables, search.db)
    return Room(house.casino.calendar, search.controls_on, search.today, logs_play_on, won)


def _patrons(search: Search) -> list[tuple[Patron, bool]]:
    books, asked = search.books, search.asked
    before = Period(shift_day(asked.first, -DAYS_OF_GRACE), shift_day(asked.first, -1))
    days = sorted({*each_day(before), *search.fresh_days})
    kinds = [action.name for action in ACTIONS.values() if action.goes]
    least = min(map(_room(search).large_on, (asked.first, asked.last)))
    players = evidence.busy_players(search.db, days, kinds, least)
    merged = set()
    if books.merges and search.days.holds(search.first_open_day):
        merged = set(map(books.person, evidence.merged_since_last_close(books.as_logged)))
    return [
        (_patron(search, player), player in merged)
        for player in sorted(players | merged)
        if player != DEALER and not is_anonymous(player)
    ]


def _patron(search: Search, player: str) -> Patron:
    books, ids = search.books, search.books.ids_of(player)
    period = Period(search.window.first, shift_day(search.window.last, DAYS_WATCHED))
    slips = [
        PatronSlip(
            Clue(entry, day, posted, cents),
            *(kind, tender or IN_CHIPS, datetime.fromisoformat(at), table),
            is_at_counted_table=bool(table) and not books.house.table(table).is_logged_on(day),
        )
        for entry, day, posted, cents, kind, tender, at, table in evidence.slips_of(
            books.as_logged, ids, period
        )
    ]
    slips.sort(key=lambda slip: (slip.at, slip.clue.entry))
    return Patron(player, slips, lambda days: evidence.play_of(books.as_logged, ids, days)[1])
