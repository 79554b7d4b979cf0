"""The settings of a poker table, and the ruling on a hand: on its money, never on its cards."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from typing import Annotated, Any

from domain.entries.entries import Row
from domain.events import Verdict
from domain.findings import Finding, wrong_amount
from domain.games.rules import GameRules
from domain.games.ruling import Ruling
from domain.games.seats import Seat
from domain.jackpot import Claim
from domain.money import dollars, parse_cents
from domain.problems import Refused
from domain.settings import Amount, Read, Wrong

_WHOLE_POT = 100_00  # in hundredths of a percent


def _read_percentage(value: Any) -> int:
    with suppress(Refused):
        if (hundredths := parse_cents(value)) <= _WHOLE_POT:
            return hundredths
    raise Wrong(f"cannot be '{value}'", "Give 0 to 100, with two decimals at most, such as 4.5.")


class Rules(GameRules):
    rake_percent: Annotated[int, Read(_read_percentage)]
    rake_cap: Amount | None = None
    jackpot_drop: Amount | None = None  # 0 keeps the jackpot, and gives it nothing more

    @property
    def has_jackpot(self) -> bool:
        return self.jackpot_drop is not None

    def rule(self, rows: Sequence[Row], seats: Mapping[str, Seat]) -> Ruling:
        totals: Counter[str] = Counter()
        for row in rows:
            totals[row.action] += row.amount or 0
        pot = totals["ante"] + totals["blind"] + totals["bet"]
        rake, drop, paid = totals["rake"], totals["jackpot-drop"], totals["payout"]
        findings = list(self._excesses(pot, rake, drop))
        if paid != (left := pot - rake - drop):
            findings.append(wrong_amount("wrong-payout", None, "the payouts' total", left, paid))
        why = f"Booked as logged: a pot of {dollars(pot)}, with {dollars(rake)} raked"
        why += f" and {dollars(drop)} dropped for the jackpot." if drop else "."
        awards = {
            player: cents
            for player, seat in seats.items()
            if (cents := seat.total("jackpot-payout"))
        }
        claim = Claim(None, awards, is_partial=True) if awards else None
        return Ruling(why, [_verdict(seat) for seat in seats.values()], findings, claim)

    def _excesses(self, pot: int, rake: int, drop: int) -> Iterator[Finding]:
        # Houses round a part of a cent either way, so it may go up.
        most = -(-pot * self.rake_percent // _WHOLE_POT)
        if self.rake_cap is not None:
            most = min(most, self.rake_cap)
        if rake > most:
            yield _too_much("wrong-rake", f"the rake of a {dollars(pot)} pot", most, rake)
        if drop and self.jackpot_drop is None:
            detail = f"the table has no jackpot, so the tray took the {dollars(drop)} dropped"
            yield Finding("wrong-jackpot-drop", None, 0, drop, detail)
        elif drop > (allowed := self.jackpot_drop or 0):
            yield _too_much("wrong-jackpot-drop", "the jackpot drop", allowed, drop)


def _too_much(kind: str, what: str, most: int, actual: int) -> Finding:
    detail = f"{what} should be at most {dollars(most)} and was {dollars(actual)}"
    return Finding(kind, None, most, actual, detail)


def _verdict(seat: Seat) -> Verdict:
    cards = " ".join(row.cards for row in seat.rows if row.cards)
    outcome = "paid" if seat.total("payout") else "folded" if seat.folded else "not paid"
    return Verdict(seat.player, cards or None, None, outcome, None)
