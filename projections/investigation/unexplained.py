"""Whom to ask, and what to look at, when no mistake accounts for a variance."""

from collections import Counter
from collections.abc import Sequence

from domain.accounting.accounts import CAGE
from projections.investigation.scene import Scene, Spot, amount, second_of
from projections.models.findings import findings_where
from projections.models.signers import SIGNERS

_MOST_LISTED = 8
_DEALT = """
    SELECT entry, dealer, played_at FROM entries
    WHERE table_name = ? AND kind = 'hand' AND day = ? AND status <> 'reversed' ORDER BY played_at
"""


def whom_to_ask(scene: Scene, spot: Spot) -> str:
    db, shift = scene.books.db, scene.shift_of(spot)
    starts, ends = shift.starts.timestamp(), shift.ends.timestamp()
    dealers = {
        entry: dealer
        for entry, dealer, time in db.rows(_DEALT, spot.table, spot.day)
        if starts <= second_of(time) < ends
    }
    slips = [
        slip
        for slip in scene.slips
        if starts <= slip.says.second < ends
        and (
            spot in scene.effects_of(slip.says)
            if spot.table == CAGE
            else slip.says.table == spot.table and slip.says.kind != "tip"
        )
    ]
    slips.sort(key=lambda slip: -slip.says.cents)
    standing = "day = ? AND table_name = ? AND status <> 'withdrawn'"
    findings = [
        f"{finding.kind} in hand {finding.hand} ({finding.id})"
        for finding in findings_where(db, standing, spot.day, spot.table)
        if finding.entry in dealers
    ]
    entries = {spot.entry, *(slip.entry for slip in slips)}
    signed = [row for row in SIGNERS.select(db, "day = ?", spot.day) if row.entry in entries]
    signers = {name for row in signed for name in (row.signed_by, row.counted_by, row.verified_by)}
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
    if spot.check == "opener":
        opening += " It arose between the last closer and this count."
    return " ".join(
        [opening, *(f"{name}: {_listed(items)}." for name, items in lists.items() if items)]
    )


def _listed(items: Sequence[str]) -> str:
    rest = len(items) - _MOST_LISTED
    return ", ".join(items[:_MOST_LISTED]) + f", and {rest:,} more" * (rest > 0)
