"""Dynamite as releases 1 and 2 ruled on it, and as they worded their rulings."""

import re
from collections.abc import Mapping, Sequence

from domain.entries.entries import Row
from domain.findings import Finding
from domain.games.dynamite import rules
from domain.games.dynamite.three_card_low import Low
from domain.games.ruling import Ruling
from domain.games.seats import Seat


class FirstDynamiteRules(rules.DynamiteRules):
    """A tied pair pushed, the jackpot needed no bet, and a payout with no cards was trusted."""

    def rule(self, rows: Sequence[Row], seats: Mapping[str, Seat]) -> Ruling:
        ruling = super().rule(rows, seats)
        verdicts = [
            verdict._replace(
                worth=verdict.worth and verdict.worth.replace("10", "T"),
                outcome=verdict.outcome.replace("pays ", "").replace("comes back", "0:1"),
            )
            for verdict in ruling.verdicts
        ]
        why = re.sub(r"^(The dealer has [a-z ]*)10", r"\1T", ruling.why)
        return ruling._replace(why=why, verdicts=verdicts)

    def pushes(self, tied: Low) -> bool:
        return self.ties == "push"

    def plays_for_jackpot(self, seat: Seat) -> bool:
        return True

    def unearnable_payout(self, seat: Seat, low: Low | None) -> list[Finding]:
        return []
