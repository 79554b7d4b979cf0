"""Dynamite as releases 1 and 2 ruled on it, so that an auditor can check the hands they booked."""

from domain.findings import Finding
from domain.games.dynamite import rules
from domain.games.dynamite.three_card_low import Low
from domain.games.seats import Seat


class FirstDynamiteRules(rules.DynamiteRules):
    """A tied pair pushed, the jackpot needed no bet, and a payout with no cards was trusted."""

    def pushes(self, tied: Low) -> bool:
        return self.ties == "push"

    def plays_for_jackpot(self, seat: Seat) -> bool:
        return True

    def unearnable_payout(self, seat: Seat, low: Low | None) -> list[Finding]:
        return []
