"""The settings of a poker table, and the ruling on a hand: on its money, and on any cards."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from typing import Annotated, NamedTuple

from domain.entries.entries import Row
from domain.events import Verdict
from domain.findings import Finding, wrong_amount
from domain.games.poker.pots import Pots, could_pay, readings, shares
from domain.games.poker.ranking import VARIANTS
from domain.games.poker.showdown import Showdown, cards_in, showdown
from domain.games.rules import GameRules, added_later
from domain.games.ruling import Claim, Ruling
from domain.games.seats import Seat, impossible_cards, still_in, too_much
from domain.money import dollars
from domain.settings import LOOSER_IF_HIGHER, Amount, Flag, Percentage, PositiveAmount, choice

_WHOLE_POT = 100_00  # in hundredths of a percent


class Money(NamedTuple):
    """Where a hand's chips went, as logged."""

    pot: int  # all that the players put in
    rake: int
    jackpot_drop: int
    paid: Mapping[str, int]  # by player

    @property
    def left(self) -> int:
        """For the players."""
        return self.pot - self.rake - self.jackpot_drop


class PokerRules(GameRules):
    jackpot_terms = ("table_share",)

    rake_percent: Annotated[Percentage, LOOSER_IF_HIGHER]
    rake_cap: Annotated[Amount | None, LOOSER_IF_HIGHER] = None
    jackpot_drop: Amount | None = None  # 0 keeps the jackpot, and gives it nothing more
    variant: Annotated[str, choice(*VARIANTS)] | None = added_later(None)
    chip: PositiveAmount = added_later(1_00)  # the unit in which a pot is split
    table_share: Flag = added_later(False)  # whether players who folded share in a jackpot

    @property
    def has_jackpot(self) -> bool:
        return self.jackpot_drop is not None

    def rule(self, rows: Sequence[Row], seats: Mapping[str, Seat]) -> Ruling:
        money, stayers = _money(rows, seats), still_in(rows, seats)
        pots = self.pots(seats, stayers)
        cards = showdown(self.variant, rows, seats, stayers)
        contested = max(reading.contested for reading in pots)
        findings = [*self._excesses(contested, money), *impossible_cards(cards.faults)]
        why = [_summary(pots[0], money)]
        due: Mapping[str, int] = {}
        if cards.hands:
            reading, due = _due(cards, pots, money, self.chip)
            why = [*cards.story(reading), _summary(reading, money)]
        else:
            findings += _beyond_reach(pots, money)
            why.append(f"The cards were not ranked: {cards.why_not}.")
        verdicts = [_verdict(seat, cards, due.get(seat.player)) for seat in seats.values()]
        return Ruling(" ".join(why), verdicts, findings, self._claim(seats, stayers))

    def pots(self, seats: Mapping[str, Seat], stayers: Sequence[str]) -> list[Pots]:
        return list(readings(seats, stayers))

    def _claim(self, seats: Mapping[str, Seat], stayers: Sequence[str]) -> Claim | None:
        paid = ((player, seat.total("jackpot-payout")) for player, seat in seats.items())
        awards = {player: cents for player, cents in paid if cents}
        undue = () if self.table_share else tuple(name for name in awards if name not in stayers)
        return Claim(None, awards, is_partial=True, undue=undue) if awards else None

    def _excesses(self, contested: int, money: Money) -> Iterator[Finding]:
        # Houses round a part of a cent either way, so it may go up.
        most, drop = -(-contested * self.rake_percent // _WHOLE_POT), money.jackpot_drop
        if self.rake_cap is not None:
            most = min(most, self.rake_cap)
        if money.rake > most:
            what = f"the rake of a {dollars(contested)} pot"
            yield too_much("wrong-rake", None, what, most, money.rake)
        if drop and self.jackpot_drop is None:
            detail = f"the table has no jackpot, so the tray took the {dollars(drop)} dropped"
            yield Finding("wrong-jackpot-drop", None, 0, drop, detail)
        elif drop > (allowed := self.jackpot_drop or 0):
            yield too_much("wrong-jackpot-drop", None, "the jackpot drop", allowed, drop)


def _money(rows: Sequence[Row], seats: Mapping[str, Seat]) -> Money:
    totals: Counter[str] = Counter()
    for row in rows:
        totals[row.action] += row.amount or 0
    paid = {player: seat.total("payout") for player, seat in seats.items()}
    pot = totals["ante"] + totals["blind"] + totals["bet"]
    return Money(pot, totals["rake"], totals["jackpot-drop"], paid)


def _beyond_reach(pots: Sequence[Pots], money: Money) -> Iterator[Finding]:
    """With no cards to go by: payouts that no cards could have earned."""
    excess = 0
    for player, paid in money.paid.items():
        most = max(reading.most_for(player) for reading in pots)
        if most < min(paid, money.pot):  # more than the whole pot shows in the total instead
            excess += paid - most
            yield too_much("wrong-payout", player, "the payout", most, paid)
    total = sum(money.paid.values())
    if money.left not in (total, total - excess):
        yield wrong_amount("wrong-payout", None, "the payouts' total", money.left, total)


def _due(
    cards: Showdown, pots: Sequence[Pots], money: Money, chip: int
) -> tuple[Pots, Mapping[str, int]]:
    """What was paid, if the cards allow it. Otherwise the right payouts that are nearest to it."""
    options = []
    for reading in pots:
        won, back = cards.winners(reading), reading.uncalled
        from_pots = {name: cents - back.get(name, 0) for name, cents in money.paid.items()}
        is_whole = sum(money.paid.values()) == money.left and min(from_pots.values()) >= 0
        if is_whole and could_pay(won, from_pots, chip):
            return reading, money.paid
        for first_raked in range(len(won) or 1):
            due = shares(won, money.pot - money.left, first_raked, chip)
            options.append((reading, {name: due[name] + back.get(name, 0) for name in money.paid}))
    return min(options, key=lambda option: len(option[1].items() - money.paid.items()))


def _summary(reading: Pots, money: Money) -> str:
    parts = [f"The pot was {dollars(reading.contested)}, with {dollars(money.rake)} raked"]
    if money.jackpot_drop:
        parts.append(f" and {dollars(money.jackpot_drop)} dropped for the jackpot")
    parts += (
        f"; {name}'s last {dollars(c)} was not called" for name, c in reading.uncalled.items()
    )
    return f"{''.join(parts)}."


def _verdict(seat: Seat, cards: Showdown, due: int | None) -> Verdict:
    best = cards.hands.get(seat.player)
    outcome = "paid" if seat.total("payout") else "folded" if seat.folded else "not paid"
    held = " ".join(cards_in(seat.rows)) or None
    return Verdict(seat.player, held, best.name if best else None, outcome, due)
