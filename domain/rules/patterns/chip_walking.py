"""`chip-walking`: a large purchase of chips that is neither played nor cashed."""

from collections.abc import Iterator

from domain.calendar import Period, add_days
from domain.rules.patterns.patrons import Patron, Room
from domain.rules.patterns.sightings import (
    DAYS_OF_GRACE,
    Sighting,
    amount,
    grouped,
    total_of,
    window_to,
)

DAYS_WATCHED = 14  # chips that come back within this time take an unanswered row away


def chip_walking(patron: Patron, room: Room, days: Period) -> Iterator[Sighting]:
    purchases = (slip for slip in patron.slips if slip.kind == "buy-in")
    for bought_on, slips in grouped(purchases, lambda slip: slip.clue.day).items():
        clues, last_of_grace = [slip.clue for slip in slips], add_days(bought_on, DAYS_OF_GRACE)
        if total_of(clues) < room.large_on(bought_on):
            continue
        day = max(last_of_grace, *(clue.posting_day for clue in clues))
        if not days.holds(day) or last_of_grace >= room.today or not room.logs_play_on(bought_on):
            continue
        watched, bought = Period(bought_on, add_days(bought_on, DAYS_WATCHED)), total_of(clues)
        back = total_of(slip.clue for slip in patron.slips_in(watched) if slip.gives_chips_back)
        kept = bought - back
        if kept < room.large_on(bought_on) or kept < back:
            continue
        if (wagered := patron.little_play(watched, kept)) is None:
            continue
        is_from_a_cage = any(slip.table is None for slip in slips)
        if not (is_from_a_cage and _may_have_lost(patron, kept, bought_on, room)):
            detail = (
                f"{patron.player} bought {amount(bought)} of chips on {bought_on}, wagered"
                f" {amount(wagered)}, and brought {amount(back)} back. Nearly everyone plays or"
                f" cashes most of their chips within {DAYS_OF_GRACE} days"
            )
            yield Sighting(patron.player, day, kept, detail, clues, bought_on)


def _may_have_lost(patron: Patron, cents: int, bought_on: str, room: Room) -> bool:
    """Chips from a cage may have been lost where no hand is logged. That table then won them.

    Someone who is known at those tables needs only a large win there. For a stranger, the win
    must be one that the table's own drop cannot explain.
    """
    days = Period(bought_on, add_days(bought_on, DAYS_OF_GRACE))
    is_known = any(slip.is_at_counted_table for slip in patron.slips_in(window_to(bought_on)))
    if is_known and room.best_unlogged_win(days) * 2 >= cents:
        return True
    return room.best_win_beyond_drop(days) * 2 >= cents
