"""`minimal-play`: large cash comes in, is hardly played, and leaves by check or wire."""

from collections.abc import Iterator

from domain.accounting.holdings import IN_CASH
from domain.calendar import Period, add_days
from domain.rules.patterns.patrons import Patron, PatronSlip, Room
from domain.rules.patterns.sightings import Sighting, amount, day_by_day, grouped, total_of

_DAYS_OF_A_STAY = 7
_MOST_CHANGE_PERCENT = 10
BROUGHT_BY = ("buy-in", "front-money")  # and not, say, cash that paid off a marker
_TAKEN_BY = ("cash-out", "front-money-out")


def minimal_play(patron: Patron, room: Room, days: Period) -> Iterator[Sighting]:
    in_and_out = [slip for slip in patron.slips if _is_in(slip) or _is_out(slip)]
    for day, known in day_by_day(in_and_out, days, lambda slip: True):
        # A late slip is judged with the slips around its own day.
        last = max(slip.clue.day for slip in known if slip.clue.posting_day == day)
        stay = Period(add_days(last, 1 - _DAYS_OF_A_STAY), day)
        slips = [slip for slip in known if stay.holds(slip.clue.day)]
        brought = [slip for slip in slips if _is_in(slip)]
        taken = [slip for slip in slips if brought and _is_out(slip) and slip.at >= brought[0].at]
        if not taken or not room.logs_play_on(last):
            continue
        paid_in = [slip.clue for slip in brought if slip.at <= taken[-1].at]
        paid_out = [slip.clue for slip in taken]
        turned = min(total_of(paid_in), total_of(paid_out))
        is_new = any(clue.posting_day == day for clue in (*paid_in, *paid_out))
        if not is_new or turned < room.large_on(day):
            continue
        played_on = Period(paid_in[0].day, paid_out[-1].day)
        if room.best_unlogged_win(played_on) and _may_have_played_unseen(
            patron, brought, played_on, room
        ):
            continue
        if (wagered := patron.little_play(played_on, turned)) is not None:
            detail = (
                f"{patron.player} brought {amount(total_of(paid_in))} in cash, wagered"
                f" {amount(wagered)} in logged hands, and took {amount(total_of(paid_out))} by"
                " check or wire. People who come to play nearly always wager more than a tenth"
            )
            yield Sighting(patron.player, day, turned, detail, [*paid_in, *paid_out])


def brings_large_cash(patron: Patron, large: int) -> bool:
    """Within one stay. Nobody else can show this pattern."""
    brought = [slip.clue for slip in patron.slips if _is_in(slip)]
    stays = (Period(clue.day, add_days(clue.day, _DAYS_OF_A_STAY - 1)) for clue in brought)
    return any(total_of(one for one in brought if stay.holds(one.day)) >= large for stay in stays)


def _may_have_played_unseen(
    patron: Patron, brought: list[PatronSlip], days: Period, room: Room
) -> bool:
    """Chips from a cage can go to a table with no hand log, but seldom come back unchanged.

    A regular's small purchases do even out over a stay, so they must add up to more.
    """
    came = total_of(slip.clue for slip in brought)
    went = total_of(slip.clue for slip in patron.slips_in(days) if slip.kind in _TAKEN_BY)
    is_unchanged = abs(went - came) * 100 <= came * _MOST_CHANGE_PERCENT
    by_day = grouped((slip.clue for slip in brought), lambda clue: clue.day)
    has_large_day = any(total_of(clues) >= room.large_on(day) for day, clues in by_day.items())
    is_large = has_large_day or came > room.controls_on(days.last).currency_report
    return any(slip.table is None for slip in brought) and not (is_unchanged and is_large)


def _is_in(slip: PatronSlip) -> bool:
    return slip.kind in BROUGHT_BY and slip.tender == IN_CASH


def _is_out(slip: PatronSlip) -> bool:
    return slip.kind in _TAKEN_BY and slip.tender in ("check", "wire")
