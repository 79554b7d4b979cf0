"""Counts that were themselves wrong. The next count is then out by the opposite amount."""

from collections.abc import Iterator

from projections.investigation.lead import Lead, Odds, slips_of_the_finger
from projections.investigation.piles import as_stacks, misplaced_piles
from projections.investigation.scene import Scene, Spot, amount

# How a count that is too high shows against the win that its sheet states.
_AGAINST_THE_WIN = {"opener": 1, "tray": -1, "drop": -1}


def count_leads(scene: Scene) -> Iterator[Lead]:
    for spot, check in scene.counted.items():
        following = scene.next_counts(spot)
        if not scene.out.keys() & {spot, spot._replace(check="win"), *following[:2]}:
            continue
        counted = check.counted or 0
        swapped = ((counted - excess, how) for excess, how in misplaced_piles(scene, spot))
        for truth, how in (*swapped, *slips_of_the_finger(counted)):
            lead = _miscount(scene, [spot], following, counted - truth)
            # With no later count to take it back, only a likely mistyping points to a miscount.
            if len(lead.effects) == 1 or spot._replace(check="win") in lead.effects:
                yield lead._replace(cause="mistyped-amount", story=f"{lead.story}: {how}")
        if spot not in scene.out:
            continue
        lead = _miscount(scene, [spot], following, scene.out[spot])
        if stacks := as_stacks(scene, spot):
            how = "counted in error" if scene.out[spot] > 0 else "left out"
            yield lead._replace(story=f"{lead.story}: {stacks} {how}")
        elif len(lead.effects) > 1:
            yield lead
        # An opener is often copied from the closer before it, and not counted afresh.
        if following[1:] and following[0].check == "opener" and following[0] not in scene.out:
            lead = _miscount(scene, [spot, following[0]], following[1:], scene.out[spot])
            if len(lead.effects) > 1:
                yield lead._replace(odds=Odds.NO_PAPER)


def _miscount(scene: Scene, wrong: list[Spot], following: list[Spot], excess: int) -> Lead:
    spot, check = wrong[0], scene.counted[wrong[0]]
    effects = {spot: excess} | dict.fromkeys(following[:1], -excess)
    shown = {spot: cents for spot, cents in effects.items() if not scene.takes_as_play(spot)}
    # A win that a spreadsheet worked out from the wrong count still agrees, and proves nothing.
    if (win := spot._replace(check="win")) in scene.out and spot.check in _AGAINST_THE_WIN:
        shown[win] = _AGAINST_THE_WIN[spot.check] * excess
    counted = check.counted or 0
    story = f"{scene.named(spot)} was {amount(counted - excess)}, and not {amount(counted)}"
    remedy = f"reverse the count, and import it with {check.cell} {amount(counted - excess)}"
    if wrong[1:]:
        story += ", and the next opener was copied from it"
        remedy += f"; likewise the opener of {wrong[1].entry}"
    return Lead("miscount", spot.entry, shown, Odds.FEW_AMOUNTS, story, remedy)
