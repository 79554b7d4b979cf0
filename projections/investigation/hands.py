"""Hands that are not in the log, or that a count took in on the other side of its time."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from itertools import pairwise
from math import ceil, gcd, sqrt
from typing import NamedTuple

from domain.accounting.accounts import places
from domain.calendar import Period
from domain.house.shifts import Shift
from projections.investigation.lead import Lead, Odds
from projections.investigation.scene import Scene, Spot, amount, difference, second_of
from projections.models.queries.clues import first_skipped_numbers, moves_of_day, standing_hands

_MOST_HANDS_ASTRAY = 5
_ASTRAY_SECONDS = 20 * 60
_ROUND_SUM = 100_00


class _Hand(NamedTuple):
    second: int
    number: int
    entry: str
    label: str
    moved: Counter[str]  # by account


def hand_leads(scene: Scene) -> Iterator[Lead]:
    out_today = {spot.table for spot in scene.out if spot.day == scene.day}
    for table in sorted(filter(scene.is_table, out_today)):
        if hands := _hands_at(scene, table):
            yield from _astray(scene, hands)
        out = (spot for spot in scene.out if spot.table == table and spot.day == scene.day)
        for shift in dict.fromkeys(map(scene.shift_of, out)):
            if scene.house.table(table).is_logged_on(scene.day):
                yield from _missing(scene, table, shift, hands)


def _hands_at(scene: Scene, table: str) -> list[_Hand]:
    db, at = scene.books.db, places(table)
    days = list(dict.fromkeys(part.day for part in scene.parts))
    moved: dict[int, Counter[str]] = defaultdict(Counter)
    for day in days:
        for position, account, cents in moves_of_day(db, day, (at.tray, at.fee_box, at.jackpot)):
            moved[position][account] += cents
    return sorted(
        _Hand(
            second_of(row.played_at or row.day),
            row.number or 0,
            row.entry,
            row.label or "",
            moved[row.position],
        )
        for row in standing_hands(db, table, Period(days[0], days[-1]))
    )


def _astray(scene: Scene, hands: Sequence[_Hand]) -> Iterator[Lead]:
    """A count is seldom taken on the very second at which its shift ends."""
    for part in scene.parts[1:]:
        cut = int(part.starts.timestamp())
        before = [hand for hand in reversed(hands) if 0 < cut - hand.second <= _ASTRAY_SECONDS]
        after = [hand for hand in hands if 0 <= hand.second - cut <= _ASTRAY_SECONDS]
        for near, truly, side in ((before, cut, "after"), (after, cut - 1, "before")):
            moved: Counter[str] = Counter()
            for number, hand in enumerate(near[:_MOST_HANDS_ASTRAY], 1):
                moved.update(hand.moved)
                booked, true = (scene.shown_by(moved.items(), at) for at in (hand.second, truly))
                which = f"hand {hand.label} was"
                if number > 1:
                    first, last = sorted((near[0], hand))
                    which = f"hands {first.label} to {last.label} were"
                story = f"{which} dealt {side} the count of {scene.clock(cut)}"
                remedy = f"reverse {'each' if number > 1 else 'it'}, and import with the true time"
                effects = difference(true, booked)
                yield Lead("wrong-time", hand.entry, effects, Odds.MANY_AMOUNTS, story, remedy)


def _missing(scene: Scene, table: str, shift: Shift, hands: Sequence[_Hand]) -> Iterator[Lead]:
    """Nobody knows what missing hands moved, so ask whether so many could cause each variance."""
    at, starts, ends = places(table), shift.starts.timestamp(), shift.ends.timestamp()
    count, paper = _skipped(scene, table, shift, hands)
    is_empty = not any(starts <= hand.second < ends for hand in hands)
    effects = {}
    for check, account in (("fees", at.fee_box), ("jackpot", at.jackpot)):
        if (spot := Spot(shift.day, table, shift.name, check)) not in scene.counted:
            continue
        excess = scene.out.get(spot, 0)
        each = [hand.moved[account] for hand in hands if hand.moved[account] > 0]
        if excess > 0 and excess % (gcd(*each) or 1) == 0:
            if count and each and excess > count * 2 * max(each):
                continue
            effects[spot] = excess
        elif any(hand.moved[account] < 0 for hand in hands if starts <= hand.second < ends):
            continue  # the jackpot was won, so any excess in it has passed to the tray
        elif 10 * len(each) > 9 * len(hands):
            return  # a missing hand would have added to this place, and it is not over
    if is_empty and effects:
        paper = f"{table} has no hand in the log for {scene.when(*shift[:2]) or shift.day}"
    tray = Spot(shift.day, table, shift.name, "tray")
    if (excess := scene.out.get(tray, 0)) and (effects or count):
        reach = max((abs(hand.moved[at.tray]) for hand in hands), default=0) * ceil(sqrt(count))
        is_round_shortage = excess < 0 and excess % _ROUND_SUM == 0
        if not is_round_shortage and (abs(excess) <= reach or (is_empty and (reach or effects))):
            effects[tray] = excess
    if effects:
        gained = " and ".join(
            f"{'added' if cents > 0 else 'taken'} {amount(cents)}"
            f" {'to' if cents > 0 else 'from'} the {spot.check}"
            for spot, cents in effects.items()
        )
        yield Lead(
            "missing-hands",
            None,
            effects,
            Odds.A_GAP if paper else Odds.ANY_AMOUNT,
            f"hands that are not in the log may have {gained}",
            "import them",
            paper,
            "what they moved is unknown until they are found",
        )


def _skipped(scene: Scene, table: str, shift: Shift, hands: Sequence[_Hand]) -> tuple[int, str]:
    """How many hand numbers the log skips in a shift or at its edges, and that in words."""
    first_missing = first_skipped_numbers(scene.books.db, table, shift.day)
    count, runs = 0, []
    for before, hand in pairwise(hands):
        is_near = before.second < shift.ends.timestamp() and hand.second >= shift.starts.timestamp()
        if hand.entry in first_missing and is_near:
            first, last = first_missing[hand.entry], hand.number - 1
            count += last - first + 1
            runs.append(f"{first} to {last}" if last > first else str(first))
    return count, f"{table}'s log skips hand{'s' * (count > 1)} {', '.join(runs)}" * bool(count)
