"""Why a shared jackpot fund's count may be out."""

from collections.abc import Iterator

from domain.accounting.accounts import FUND_PLACES, meter_of, reserve_of
from domain.calendar import Period
from domain.house.funds import Fund
from domain.house.shifts import Shift
from domain.money import dollars
from domain.steps import Blank, step
from projections.investigation.lead import Lead, Odds
from projections.investigation.scene import Scene, Spot, amount, second_of
from projections.models.queries.clues import first_skipped_numbers, standing_hands


def fund_leads(scene: Scene) -> Iterator[Lead]:
    for fund in scene.house.funds.values():
        out = (spot for spot in scene.out if (spot.table, spot.day) == (fund.name, scene.day))
        for shift in dict.fromkeys(map(scene.shift_of, out)):
            spots = [Spot(scene.day, fund.name, shift.name, place) for place in FUND_PLACES]
            effects = {spot: scene.out[spot] for spot in spots if spot in scene.out}
            meter, reserve = (effects.get(spot, 0) for spot in spots)
            if meter == -reserve:
                yield _moved_within(scene, fund, effects, meter)
            elif meter >= 0 and reserve >= 0:
                yield from _missing_hands(scene, fund, shift, effects)


def _moved_within(scene: Scene, fund: Fund, effects: dict[Spot, int], to_meter: int) -> Lead:
    """The fund holds all that it should, though not in the places that the books say."""
    ends = reserve_of(fund.name), meter_of(fund.name)
    moved = "from the reserve to the meter" if to_meter > 0 else "from the meter to the reserve"
    return Lead(
        "reserve-moved",
        None,
        effects,
        Odds.A_GAP,
        f"{amount(to_meter)} went {moved}, or a reseed was not as the house file has it",
        "record the move",
        "the meter and the reserve together agree with the books",
        first_step=step(
            "adjust",
            *(ends if to_meter > 0 else reversed(ends)),
            dollars(abs(to_meter)),
            day=scene.day,
            ref=Blank("REF"),
            reason=Blank("REASON"),
            approved_by=Blank("NAME"),
        ),
    )


def _missing_hands(
    scene: Scene, fund: Fund, shift: Shift, effects: dict[Spot, int]
) -> Iterator[Lead]:
    """Hands that are not in the log leave the fund over, at whichever table they were dealt."""
    db, starts, ends = scene.books.db, shift.starts.timestamp(), shift.ends.timestamp()
    clues = []
    for name in fund.tables_on(shift.day):
        table = scene.house.table(name)
        if not table.is_logged_on(shift.day) or shift.day > (table.retired_on or shift.day):
            continue
        hands = [
            hand
            for hand in standing_hands(db, name, Period(shift.day, shift.day))
            if starts <= second_of(hand.played_at or hand.day) < ends
        ]
        skipped = first_skipped_numbers(db, name, shift.day)
        if not hands:
            clues.append(f"{name} has no hand in the log")
        elif gaps := [str(skipped[hand.entry]) for hand in hands if hand.entry in skipped]:
            clues.append(f"{name}'s log skips hand {', '.join(gaps)}")
    if clues:
        yield Lead(
            "missing-hands",
            None,
            effects,
            Odds.A_GAP,
            f"hands that are not in the log may have given {amount(sum(effects.values()))}",
            "import them",
            "; ".join(clues),
            "what they gave is unknown until they are found",
        )
