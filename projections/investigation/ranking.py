"""Ranks the leads by how well the real variances match them.

- `strong`: two or more counts are out by exactly what the lead would cause.
- `fair`: one count is, and a piece of paper agrees, or the amount is unlikely to fit by chance.
- `weak`: the rest. These rank below "unexplained", so that they never excuse a theft.

A lead is ruled out if it would have put out a count that in fact agrees.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from enum import IntEnum
from typing import NamedTuple

from projections.investigation.lead import Lead, Odds
from projections.investigation.scene import Scene, Spot

# A lone fit means something only if at most this share of similar amounts would fit some lead.
_CHANCE_FOR_A_SHORTAGE, _CHANCE_FOR_AN_OVERAGE = 1 / 20, 1 / 3
_ROUND_SUMS = (*range(15, 100, 10), 125, 175)  # the leading digits of sums that a thief takes


class Strength(IntEnum):
    WEAK = 0
    FAIR = 1
    STRONG = 2


class Fit(NamedTuple):
    lead: Lead
    evidence: Strength
    spots: frozenset[Spot]  # the variances that the lead accounts for
    doubt: str = ""
    partner: Lead | None = None  # a second mistake that shows in one of the same counts

    @property
    def order(self) -> tuple[int, float]:
        """The best first. Each count that fits weighs as much as two steps of the odds."""
        if self.partner:
            return -self.evidence, 1 - (self.lead.odds + self.partner.odds) / 2 - len(self.spots)
        return -self.evidence, -self.lead.odds - 2 * len(self.spots)

    def doubted(self, doubt: str) -> "Fit":
        return self._replace(evidence=Strength.WEAK, doubt=doubt)


def ranked(scene: Scene, leads: Iterable[Lead]) -> list[Fit]:
    distinct: dict[object, Lead] = {}
    for lead in sorted(leads, key=lambda lead: -lead.odds):
        if lead.effects and lead.effects.keys() <= scene.out.keys():
            distinct.setdefault(
                (lead.cause, lead.entry, *sorted(lead.effects.items(), key=str)), lead
            )
    # For each count, every variance that some lead would fit with no other count to support it.
    lone: dict[Spot, set[int]] = defaultdict(set)
    for lead in distinct.values():
        if len(lead.effects) == 1 and _names_its_amount(lead):
            [(spot, cents)] = lead.effects.items()
            lone[spot].add(cents)
    fits, partial = [], []
    for lead in distinct.values():
        spots = frozenset(spot for spot, cents in lead.effects.items() if scene.out[spot] == cents)
        if len(spots) < len(lead.effects) and (spots or lead.odds == Odds.AMOUNT_AND_PAPER):
            partial.append(Fit(lead, Strength.WEAK, spots))
        elif spots and (fit := _judged(lead, spots, lone)):
            fits.append(fit)
    fits += _in_pairs(scene, partial)
    fits += (
        _partly(scene, fit) for fit in partial if _names_its_amount(fit.lead) or fit.lead.paper
    )
    return _each_used_once(scene, sorted(fits, key=lambda fit: fit.order))


def _names_its_amount(lead: Lead) -> bool:
    return lead.is_a_slips_amount or lead.odds in (Odds.FEW_AMOUNTS, Odds.ONE_AMOUNT)


def _judged(lead: Lead, spots: frozenset[Spot], lone: dict[Spot, set[int]]) -> Fit | None:
    """A lead that fits every count that it would touch."""
    if lead.caveat:
        # A lead that explains a shortage needs paper, and an overage too, to be called fair.
        overages = [cents > 0 for cents in lead.effects.values()]
        is_enough = any(overages) if lead.paper else all(overages)
        return Fit(lead, Strength.FAIR if is_enough else Strength.WEAK, spots, lead.caveat)
    if len(spots) > 1:
        return Fit(lead, Strength.STRONG, spots)
    [(spot, cents)] = lead.effects.items()
    doubt = "no second count bears it out"
    if cents < 0:
        doubt += ", and a theft of this amount would look the same"
    if lead.paper:
        # A missing number fits any amount, and a thief may well destroy a slip.
        is_enough = cents > 0 or lead.odds == Odds.AMOUNT_AND_PAPER
        return Fit(lead, Strength.FAIR if is_enough else Strength.WEAK, spots, doubt)
    if not _names_its_amount(lead):
        # No thief leaves an overage, so one wrong digit is worth saying there.
        is_worth_saying = cents > 0 and lead.odds == Odds.MANY_AMOUNTS
        return Fit(lead, Strength.FAIR, spots, doubt) if is_worth_saying else None
    is_telling = _chance(cents, lone[spot]) <= (
        _CHANCE_FOR_A_SHORTAGE if cents < 0 else _CHANCE_FOR_AN_OVERAGE
    )
    if cents < 0 and (lead.is_a_slips_amount or _figures(cents) in _ROUND_SUMS):
        is_telling = False
    return Fit(lead, Strength.FAIR if is_telling else Strength.WEAK, spots, doubt)


def _figures(cents: int) -> int:
    return int(str(abs(cents)).rstrip("0"))


def _chance(cents: int, fitting: set[int]) -> float:
    """How likely a lead is to fit by chance, among amounts of this sign, length and roundness."""
    figures = _figures(cents)
    step = abs(cents) // figures
    alike = [
        other
        for other in fitting
        if other * cents > 0 and other % step == 0 and len(str(other)) == len(str(cents))
    ]
    return len(alike) / (9 * 10.0 ** (len(str(figures)) - 1))


def _in_pairs(scene: Scene, partial: Sequence[Fit]) -> Iterator[Fit]:
    """Two mistakes that add up to the counts that they share.

    Each mistake must also fit a count of its own, or have both its amount and paper behind it.
    """
    by_rest: dict[frozenset[tuple[Spot, int]], list[Fit]] = defaultdict(list)
    for fit in partial:
        rest = (item for item in fit.lead.effects.items() if item[0] not in fit.spots)
        by_rest[frozenset(rest)].append(fit)
    for shares, fits in by_rest.items():
        wanted = frozenset((spot, scene.out[spot] - cents) for spot, cents in shares)
        for fit in fits:
            partners = (
                other
                for other in by_rest.get(wanted, ())
                if other.spots.isdisjoint(fit.spots)
                and (fit.lead.entry is None or other.lead.entry != fit.lead.entry)
            )
            if best := max(partners, key=lambda other: other.lead.odds, default=None):
                spots = best.spots.union(fit.lead.effects)
                yield Fit(fit.lead, Strength.STRONG, spots, partner=best.lead)


def _partly(scene: Scene, fit: Fit) -> Fit:
    other = next(spot for spot in fit.lead.effects if spot not in fit.spots)
    doubt = f"{scene.named(other)} is out by another amount than this would cause"
    # Where the other counts match, a second mistake may have changed this one.
    by_counts = {2: Strength.FAIR, 3: Strength.STRONG}
    return fit._replace(evidence=by_counts.get(len(fit.spots), Strength.WEAK), doubt=doubt)


def _each_used_once(scene: Scene, fits: Sequence[Fit]) -> list[Fit]:
    """One overage, or one missing number, cannot excuse two shortages."""
    explained: dict[Spot, Fit] = {}
    papers: set[str] = set()
    result = []
    for fit in fits:
        taken = sorted(fit.spots & explained.keys(), key=str)
        if fit.evidence == Strength.WEAK or len(taken) == len(fit.spots):
            result.append(fit)  # merely another explanation of the same counts
        elif taken:
            result.append(fit.doubted(f"{scene.named(taken[0])} has a likelier cause"))
        elif fit.lead.paper in papers or _has_a_rival(fit, fits, explained):
            result.append(fit.doubted("the same paper may account for another variance instead"))
        else:
            explained |= dict.fromkeys(fit.spots, fit)
            papers |= {lead.paper for lead in (fit.lead, fit.partner) if lead and lead.paper}
            result.append(fit)
    return sorted(result, key=lambda fit: fit.order)


def _has_a_rival(fit: Fit, fits: Sequence[Fit], explained: dict[Spot, Fit]) -> bool:
    return (
        fit.evidence == Strength.FAIR
        and bool(fit.lead.paper)
        and any(
            other.lead.paper == fit.lead.paper
            and other.order == fit.order
            and other.spots.isdisjoint(fit.spots.union(explained))
            for other in fits
        )
    )
