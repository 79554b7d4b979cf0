"""Slips that were booked wrongly, twice, or not at all."""

from collections import defaultdict
from collections.abc import Iterator
from datetime import UTC, datetime
from itertools import product
from math import gcd

from domain.entries.actions import ACTIONS, slip_actions
from domain.events.cage_slips import CAGE_ACTIONS
from domain.house.shifts import Shift
from domain.money import dollars
from projections.investigation.lead import Lead, Odds, differs_in_one_digit, slips_of_the_finger
from projections.investigation.numbering import Numbering
from projections.investigation.scene import BookedSlip, Effects, Movement, Scene, amount, difference

_PAIRS = (("fill", "credit"), ("bank-withdrawal", "bank-deposit"), ("buy-in", "cash-out"))
_OPPOSITES = dict(_PAIRS) | {second: first for first, second in _PAIRS}
_TWIN_SECONDS = 10 * 60
_LARGEST_UNIT = 25_00  # the slips of one kind are taken to be multiples of at most this


def slip_leads(scene: Scene) -> Iterator[Lead]:
    suspects = _Suspects(scene)
    for slip in scene.slips:
        yield from suspects.misplaced(slip)
        if scene.effects_of(slip.says).keys() & scene.out.keys():
            yield from suspects.mistyped(slip)
            yield from suspects.turned_round(slip)
            yield from suspects.doubled(slip)
        elif slip.says.kind == "buy-in":
            yield from suspects.beyond_the_drop(slip)
    for part in scene.parts:
        yield from suspects.missing(part)


class _Suspects:
    def __init__(self, scene: Scene) -> None:
        self._scene = scene
        self._numbering = Numbering(scene.papers)
        self._tables_out = sorted(filter(scene.is_table, {spot.table for spot in scene.out}))
        self._amounts_out = {abs(cents) for cents in scene.out.values()}
        self._unlogged = [
            table.name
            for table in scene.house.tables.values()
            if table.is_banked and not table.is_logged_on(scene.day) and not table.retired_on
        ]
        # A rare kind of cage slip is suspected only in a casino that has been writing them.
        rare = {action.name for action in CAGE_ACTIONS} - {one.says.kind for one in scene.papers}
        self._kinds_in_use = [
            kind
            for kind in slip_actions()
            if "amount" in ACTIONS[kind].cells and (kind not in rare or kind == "transfer")
        ]
        self._alike: dict[tuple[object, ...], list[BookedSlip]] = defaultdict(list)
        self._units: dict[str, int] = defaultdict(lambda: _LARGEST_UNIT)
        for slip in scene.slips:
            self._alike[slip.player, slip.says._replace(second=0)].append(slip)
            self._units[slip.says.kind] = gcd(self._units[slip.says.kind], slip.says.cents)

    def _instead(
        self, slip: BookedSlip, truth: Movement, cause: str, odds: Odds, story: str, mended: str
    ) -> Lead:
        scene = self._scene
        effects = difference(scene.effects_of(truth), scene.effects_of(slip.says))
        story, remedy = f"{scene.told(slip)} {story}", f"reverse it, and import it {mended}"
        is_whole = truth.kind == slip.says.kind and truth.cents == slip.says.cents
        return Lead(cause, slip.entry, effects, odds, story, remedy, is_a_slips_amount=is_whole)

    def _may_be_out(self, says: Movement) -> bool:
        """A slip cannot be wrong if its own table counted it, and every count of it agrees."""
        effects = self._scene.effects_of(says)
        is_vouched_for = any(
            spot.table == says.table if says.table else not self._scene.is_table(spot.table)
            for spot in effects
        )
        return not is_vouched_for or not self._scene.out.keys().isdisjoint(effects)

    def misplaced(self, slip: BookedSlip) -> Iterator[Lead]:
        scene, says, odds = self._scene, slip.says, Odds.ONE_AMOUNT
        if says.cents not in self._amounts_out or not self._may_be_out(says):
            return
        for table in self._tables_out if says.table else ():
            truth = says._replace(table=table)
            yield self._instead(slip, truth, "wrong-table", odds, f"was for {table}", f"at {table}")
        if says.table in self._tables_out and self._unlogged:
            truth, story = (
                says._replace(table=self._unlogged[0]),
                "was for a table with no hand log",
            )
            yield self._instead(slip, truth, "wrong-table", odds, story, "at that table")
        for part in scene.parts:
            truth = says._replace(second=int(part.starts.timestamp()))
            story = f"belongs to {scene.when(part.day, part.name) or part.day}"
            yield self._instead(slip, truth, "wrong-time", odds, story, "with its true time")

    def mistyped(self, slip: BookedSlip) -> Iterator[Lead]:
        scene, says = self._scene, slip.says
        truths = {
            cents: (Odds.FEW_AMOUNTS, f": {how}") for cents, how in slips_of_the_finger(says.cents)
        }
        for spot, moved in scene.effects_of(says).items():
            cents = says.cents + scene.out.get(spot, 0) * says.cents // moved
            if differs_in_one_digit(cents, says.cents):
                truths.setdefault(cents, (Odds.MANY_AMOUNTS, ": one digit is wrong"))
            elif cents > 0:
                truths.setdefault(cents, (Odds.ANY_AMOUNT, ""))
        for cents, (odds, how) in truths.items():
            truth, story = says._replace(cents=cents), f"was for {amount(cents)}{how}"
            yield self._instead(slip, truth, "mistyped-amount", odds, story, f"for {amount(cents)}")

    def turned_round(self, slip: BookedSlip) -> Iterator[Lead]:
        kind = _OPPOSITES.get(slip.says.kind)
        if kind is None or (slip.says.table and not ACTIONS[kind].at_table):
            return
        truth = slip.says._replace(kind=kind)
        if truth.tender not in ACTIONS[kind].tenders:
            return
        lead = self._instead(
            slip, truth, "wrong-direction", Odds.ONE_AMOUNT, f"was a {kind}", f"as a {kind}"
        )
        gaps = (gap for gap in self._numbering.gaps if kind in gap.kinds)
        if gap := next((gap for gap in gaps if gap.would_take(slip)), None):
            lead = lead._replace(odds=Odds.AMOUNT_AND_PAPER, paper=str(gap))
        yield lead

    def doubled(self, slip: BookedSlip) -> Iterator[Lead]:
        scene, says = self._scene, slip.says
        if (twin := self._twin(slip)) is None:
            return
        effects = difference({}, scene.effects_of(says))
        if effects == difference({}, scene.effects_of(twin.says)) and _is_first(slip, twin):
            return  # reversing either copy would do, and the lead for the twin says so
        is_near = _are_near(slip, twin)
        yield Lead(
            "duplicate-slip",
            slip.entry,
            effects,
            Odds.AMOUNT_AND_PAPER if is_near else Odds.MANY_AMOUNTS,
            f"{scene.told(slip)} is a second copy of {scene.told(twin)}",
            "reverse it",
            f"two such slips are within minutes of {scene.clock(says.second)}" * is_near,
            is_a_slips_amount=True,
        )

    def _twin(self, slip: BookedSlip) -> BookedSlip | None:
        alike = self._alike[slip.player, slip.says._replace(second=0)]
        twins = (twin for twin in alike if twin is not slip)
        return min(twins, key=lambda twin: abs(twin.says.second - slip.says.second), default=None)

    def beyond_the_drop(self, slip: BookedSlip) -> Iterator[Lead]:
        """A counted table's drop is short only of its logged buy-ins, so one may be too high."""
        scene, cents = self._scene, slip.says.cents
        for spot, short in scene.out.items():
            if (spot.table, spot.check) != (slip.says.table, "drop") or not (
                scene.takes_as_play(spot)
                and scene.shift_of(spot).holds(datetime.fromtimestamp(slip.says.second, UTC))
            ):
                continue
            effects, caveat = {spot: short}, "a theft from the box would look the same"
            if scene.out.get(tray := spot._replace(check="tray")) == -short:
                effects, caveat = {spot: short, tray: -short}, ""
            lead = Lead("", slip.entry, effects, Odds.MANY_AMOUNTS, "", "reverse it", caveat=caveat)
            for truth, how in slips_of_the_finger(cents):
                if cents - truth >= -short:
                    yield lead._replace(
                        cause="mistyped-amount",
                        story=f"{scene.told(slip)} was for {amount(truth)}: {how}",
                        remedy="reverse it, and import it with its true amount",
                    )
            twin = self._twin(slip)
            if twin and cents >= -short and not _is_first(slip, twin) and _are_near(slip, twin):
                story = f"{scene.told(slip)} is a second copy of {scene.told(twin)}"
                yield lead._replace(cause="duplicate-slip", odds=Odds.ONE_AMOUNT, story=story)

    def missing(self, part: Shift) -> Iterator[Lead]:
        for unit in self._could_be_missing(int(part.starts.timestamp())):
            signs = self._scene.effects_of(unit)
            amounts = {self._scene.out.get(spot, 0) * sign for spot, sign in signs.items()}
            for cents in sorted(cents for cents in amounts if cents > 0):
                effects = {spot: sign * cents for spot, sign in signs.items()}
                yield self._left_out(unit._replace(cents=cents), effects, part)

    def _could_be_missing(self, second: int) -> Iterator[Movement]:
        """A slip for one cent, of each kind and at each place that could explain a variance."""
        cages = self._scene.house.cages
        out = sorted(cages.keys() & {spot.table for spot in self._scene.out})
        named = ["", *(name for name in out if not cages[name].is_main)]
        for action in (ACTIONS[kind] for kind in self._kinds_in_use):
            tables = [*self._tables_out, *self._unlogged[:1]] if action.at_table else []
            tables += [] if action.needs_table else [""]
            goes_to = out if "to" in action.event.__struct_fields__ else [""]
            for table, cage, to in product(dict.fromkeys(tables), named, goes_to):
                for tender in action.tenders[:1] if table else action.tenders:
                    yield Movement(action.name, table, tender, 1, second, cage, to)

    def _left_out(self, truth: Movement, effects: Effects, part: Shift) -> Lead:
        where = truth.table or truth.cage or "the cage"
        where += f" from {truth.cage}" if truth.table and truth.cage else ""
        where += f", to {truth.to}," if truth.to else ""
        stated = [spot for spot in effects if spot.is_sheet_figure]
        if truth.table in self._unlogged and not stated:
            where = "a table with no hand log"
        tender = f" by {truth.tender}" * (truth.tender != ACTIONS[truth.kind].tenders[0])
        story = f"a {truth.kind} of {amount(truth.cents)}{tender} at {where} is not in the books"
        lead = Lead("missing-slip", None, effects, Odds.NO_PAPER, story, "import it")
        if stated:
            sheet = self._scene.counted[stated[0]]
            paper = (
                f"the count sheet gives {self._scene.named(stated[0])} as"
                f" {dollars(sheet.counted or 0):,}, and the slips give {dollars(sheet.expected):,}"
            )
            # Many mistakes can put the win out, but only a fill can put the fills out.
            odds = Odds.ONE_AMOUNT if sheet.name == "win" else Odds.AMOUNT_AND_PAPER
            return lead._replace(odds=odds, paper=paper)
        gaps = [
            gap for gap in self._numbering.gaps if truth.kind in gap.kinds and gap.overlaps(part)
        ]
        if gaps and truth.cents % self._units[truth.kind] == 0:
            gap = max(gaps, key=lambda gap: gap.overlaps(part, slack=0))
            return lead._replace(odds=Odds.A_GAP, paper=str(gap))
        if self._numbering.runs_through(truth.kind, part):
            return lead._replace(odds=Odds.AGAINST, story=f"{story}, though no number is missing")
        return lead


def _are_near(slip: BookedSlip, twin: BookedSlip) -> bool:
    return abs(twin.says.second - slip.says.second) <= _TWIN_SECONDS


def _is_first(slip: BookedSlip, twin: BookedSlip) -> bool:
    """Of two copies, keep the one with a ref; then the shorter ref; then the earlier slip."""

    def order(paper: BookedSlip) -> tuple[bool, int, int, str]:
        return not paper.ref, len(paper.ref), paper.says.second, paper.ref or paper.entry

    return order(slip) < order(twin)
