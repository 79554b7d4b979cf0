"""`repeat-winner`: one player wins too often, or again and again just too little to record."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from functools import partial

from msgspec import Struct

from domain.calendar import Period
from domain.house.casino import Controls
from domain.ids import is_anonymous
from domain.rules.patterns.sightings import (
    Clue,
    Sighting,
    amount,
    day_by_day,
    grouped,
    one_time_in,
    total_of,
    window_to,
)
from domain.rules.review.chance import chance_of_at_least

FEWEST_WINS = 3
_JUST_UNDER_PERCENT = 90  # of the threshold, or more
_CHANCE_OF_JUST_UNDER = 0.1  # for an honest win, unless the room's other wins show more
_MOST_CHANCE_OF_JUST_UNDER = 0.002
_MOST_CHANCE_OF_SO_MANY = 0.0001


class Win(Struct, frozen=True):
    clue: Clue
    player: str
    kind: str  # jackpot or promotion


class _Room:
    """Every player's wins in one window, counted once for all who are looked at."""

    def __init__(self, wins: Sequence[Win], threshold: int) -> None:
        self.threshold = threshold
        self.wins = len(wins)
        self.by_player = grouped(wins, lambda win: win.player)
        self.just_under = sum(self.is_just_under(win.clue) for win in wins)
        named = {name: len(own) for name, own in self.by_player.items() if not is_anonymous(name)}
        self._luckiest = Counter(named).most_common(2)

    def is_just_under(self, clue: Clue) -> bool:
        is_near = self.threshold * _JUST_UNDER_PERCENT <= clue.cents * 100
        return is_near and clue.cents < self.threshold

    def most_won_by_another(self, player: str) -> int:
        return next((wins for name, wins in self._luckiest if name != player), 0)


def repeat_winners(
    wins: Sequence[Win],
    days: Period,
    controls_on: Callable[[str], Controls],
    share_of_seats: Callable[[str, Period], float],
) -> Iterator[Sighting]:
    """`share_of_seats` gives a player's share of all the seats in the logged hands of some days."""
    for kind, alike in grouped(wins, lambda win: win.kind).items():
        for day, known in day_by_day(alike, days, lambda win: True):
            room = _Room(known, controls_on(day).jackpot_record)
            for player in {win.player for win in known if win.clue.posting_day == day}:
                own = [win.clue for win in room.by_player[player]]
                if is_anonymous(player) or len(own) < FEWEST_WINS:
                    continue
                seats = partial(share_of_seats, player, window_to(day))
                found = _just_under(own, room) or _too_many(player, own, room, seats)
                if found and any(clue.posting_day == day for clue in found[0]):
                    clues, how, chance = found
                    detail = (
                        f"{player} was paid {len(own)} {kind}s, {amount(total_of(own))} in all,"
                        f" {how}. Chance would do that {one_time_in(chance)}"
                    )
                    yield Sighting(player, day, total_of(own), detail, clues, kind)


_Found = tuple[Sequence[Clue], str, float] | None  # the clues, what is odd, and its chance


def _just_under(own: Sequence[Clue], room: _Room) -> _Found:
    hits, threshold = list(filter(room.is_just_under, own)), room.threshold
    if len(hits) < FEWEST_WINS:
        return None
    # A house may pay everyone a fixed prize that is just under the threshold.
    usual = (room.just_under - len(hits)) / (room.wins - len(own) + 1)
    chance = chance_of_at_least(len(hits), [(len(own), max(usual, _CHANCE_OF_JUST_UNDER))])
    how = f"and {len(hits)} of them were just under the {amount(threshold)} that needs a record"
    return (hits, how, chance) if chance <= _MOST_CHANCE_OF_JUST_UNDER else None


def _too_many(player: str, own: Sequence[Clue], room: _Room, seats: Callable[[], float]) -> _Found:
    """A player's fair share is that of the next luckiest player, or of the seats if larger."""
    in_all = room.wins
    share = (room.most_won_by_another(player) + 1) / (in_all + 2)
    is_ahead = len(own) > share * in_all
    if not is_ahead or chance_of_at_least(len(own), [(in_all, share)]) > _MOST_CHANCE_OF_SO_MANY:
        return None  # and the seats, which take longer to count, can only raise the chance
    chance = chance_of_at_least(len(own), [(in_all, max(share, seats()))])
    how = f"out of the {in_all} that the room paid"
    return (own, how, chance) if chance <= _MOST_CHANCE_OF_SO_MANY else None
