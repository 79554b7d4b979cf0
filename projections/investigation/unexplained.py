"""Whom to ask, and what to look at, when no mistake accounts for a variance."""

from collections import Counter
from collections.abc import Sequence

from domain.calendar import Period
from domain.ids import id_key
from projections.investigation.piles import as_stacks
from projections.investigation.scene import Scene, Spot, amount, second_of
from projections.models.queries.clues import standing_findings, standing_hands
from projections.models.signers import signers_by

_MOST_LISTED = 8


def whom_to_ask(scene: Scene, spot: Spot) -> str:
    db, shift, day = scene.books.db, scene.shift_of(spot), Period(spot.day, spot.day)
    starts, ends = shift.starts.timestamp(), shift.ends.timestamp()
    fund = scene.house.funds.get(id_key(spot.table))
    tables = fund.tables_on(spot.day) if fund else [spot.table]
    dealers = {
        hand.entry: hand.dealer
        for table in tables
        for hand in standing_hands(db, table, day)
        if starts <= second_of(hand.played_at or hand.day) < ends
    }
    slips = [
        slip
        for slip in scene.slips
        if starts <= slip.says.second < ends
        and (
            spot in scene.effects_of(slip.says)
            if not scene.is_table(spot.table)
            else slip.says.table == spot.table and slip.says.kind != "tip"
        )
    ]
    slips.sort(key=lambda slip: -slip.says.cents)
    findings = [
        f"{finding.kind} in hand {finding.hand}{f' at {table}' if fund else ''} ({finding.id})"
        for table in tables
        for finding in standing_findings(db, table, spot.day)
        if finding.entry in dealers
    ]
    entries = {spot.entry, *(slip.entry for slip in slips)}
    signed = signers_by(db, day, lambda row: row.entry)
    signers = {name for entry in entries for name in signed[entry].values()}
    hands = Counter(filter(None, dealers.values()))
    lists = {
        "Dealers": [
            f"{name} ({count} hand{'s' * (count > 1)})" for name, count in hands.most_common()
        ],
        "Signers": sorted(filter(None, signers)),
        "Slips": [
            " ".join(filter(None, (slip.says.kind, slip.ref, f"({amount(slip.says.cents)})")))
            for slip in slips
        ],
        "Findings": findings,
    }
    opening = "No mistake in the books is known to account for it."
    if stacks := as_stacks(scene, spot):
        opening += f" It is just {stacks}."
    if spot.check == "opener":
        opening += " It arose between the last closer and this count."
    return " ".join(
        [opening, *(f"{name}: {_listed(items)}." for name, items in lists.items() if items)]
    )


def _listed(items: Sequence[str]) -> str:
    rest = len(items) - _MOST_LISTED
    return ", ".join(items[:_MOST_LISTED]) + f", and {rest:,} more" * (rest > 0)
