"""Loads the slips and the play of the few patrons who moved large sums."""

from collections.abc import Callable, Iterator, Sequence
from datetime import datetime
from functools import partial

from msgspec.structs import replace

from domain.accounting.holdings import IN_CASH, IN_CHIPS, TENDERS
from domain.calendar import Period, add_days
from domain.entries.actions import ACTIONS, slip_kinds
from domain.rules.patterns.chip_walking import DAYS_WATCHED, chip_walking
from domain.rules.patterns.minimal_play import BROUGHT_BY, brings_large_cash, minimal_play
from domain.rules.patterns.patrons import Patron, PatronSlip, Room
from domain.rules.patterns.sightings import Clue, Sighting, large_sum, window_to
from domain.rules.patterns.structuring import structuring
from projections.facts.patterns import glances
from projections.facts.patterns.search import Search
from projections.models.queries import evidence
from projections.models.queries.counts import late_days

_Rule = Callable[[Patron, Room, Period], Iterator[Sighting]]


def structured_cash(search: Search) -> Iterator[Sighting]:
    kinds = [name for name, action in ACTIONS.items() if action.goes]
    return _sightings(search, structuring, search.once(glances.large_in_cash), kinds, [IN_CASH])


def unplayed_cash(search: Search) -> Iterator[Sighting]:
    """Only those who also brought a large sum in cash have their every slip read."""
    brought = (
        _patron(search, player, BROUGHT_BY, [IN_CASH])
        for player in search.once(glances.paid_by_bank)
    )
    least = min(large_sum(each.controls) for each in search.books.house.casinos_in(search.window))
    players = {one.player for one in brought if brings_large_cash(one, least)}
    return _sightings(search, minimal_play, players, slip_kinds(), [*TENDERS])


def walked_chips(search: Search) -> Iterator[Sighting]:
    players = search.once(glances.large_buyers)
    return _sightings(search, chip_walking, players, slip_kinds(), [*TENDERS])


def _sightings(
    search: Search, rule: _Rule, players: set[str], kinds: Sequence[str], tenders: Sequence[str]
) -> Iterator[Sighting]:
    room = _room(search)
    for player in sorted(players):
        patron = _patron(search, player, kinds, tenders)
        yield from rule(patron, room, search.days)
        if player in search.once(glances.newly_merged):
            # The closed days cannot gain a row, so what the merge reveals goes to the next day.
            closed = window_to(add_days(search.first_open_day, -1))
            revealed = rule(patron, room, closed)
            yield from (replace(sighting, day=search.first_open_day) for sighting in revealed)


def _room(search: Search) -> Room:
    house = search.books.house

    def logs_play_on(day: str) -> bool:
        return any(table.is_logged_on(day) for table in house.tables.values())

    def won_beyond_drop(days: Period) -> int:
        from projections.facts.patterns.tables import best_win_beyond_drop  # seldom needed

        return best_win_beyond_drop(search, days)

    won = partial(evidence.best_counted_win, search.db), won_beyond_drop
    return Room(house.casino.calendar, search.controls_on, search.today, logs_play_on, *won)


def _patron(search: Search, player: str, kinds: Sequence[str], tenders: Sequence[str]) -> Patron:
    books, ids = search.books, search.books.ids_of(player)
    period = Period(search.window.first, add_days(search.window.last, DAYS_WATCHED))
    first_day = min([period.first, *(day for _, day in late_days(books.db, period))])
    slips = [
        PatronSlip(
            Clue(entry, day, posted, cents),
            *(kind, tender or IN_CHIPS, datetime.fromisoformat(at), table),
            is_at_counted_table=bool(table) and not books.house.table(table).is_logged_on(day),
        )
        for entry, day, posted, cents, kind, tender, at, table in evidence.slips_of(
            books.as_logged, ids, kinds, period, first_day
        )
        if (tender or IN_CHIPS) in tenders
    ]
    slips.sort(key=lambda slip: (slip.at, slip.clue.entry))
    return Patron(player, slips, lambda days: evidence.play_of(books.as_logged, ids, days)[1])
