"""The settings of a Dynamite table, and the ruling on a hand."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from typing import Annotated

from pydantic import BaseModel, Field, ValidationInfo, field_validator

from domain.cards import JOKER, RANK_VALUES, take_card
from domain.entries.entries import Row
from domain.events import Verdict
from domain.findings import Finding
from domain.games.dynamite.three_card_low import Low, dealer_throws, low_of
from domain.games.rules import GameRules
from domain.games.ruling import Claim, Ruling
from domain.games.seats import Order, Seat, impossible_cards
from domain.ids import DEALER
from domain.money import dollars
from domain.settings import LOOSER_IF_HIGHER, Amount, PositiveAmount, Wrong, choice, whole

_STEPS: tuple[str, ...] = ("the ante and jackpot bet", "the deal", "the play bet or fold")
_STEPS += ("the discard", "the draw", "the dealer's draw", "the payout")
_STEP_OF = {
    "jackpot-bet": 0,
    "ante": 0,
    "deal": 1,
    "bet": 2,
    "fold": 2,
    "discard": 3,
    "draw": 4,
    "payout": 6,
    "jackpot-payout": 6,
}
_DEALER_DRAW = 5


_Odds = Annotated[int, whole(0, 1000)]


class Paytable(BaseModel, frozen=True, extra="forbid", defer_build=True):
    """What the play bet wins, to 1."""

    dynamite: _Odds = 5
    four_high: _Odds = 3
    five_high: _Odds = 2
    six_high: _Odds = 1
    other: _Odds = 0

    def __getitem__(self, tier: str) -> int:
        odds: int = getattr(self, tier)
        return odds


PAYTABLE = {tier: field.default for tier, field in Paytable.model_fields.items()}


class DynamiteRules(GameRules):
    jackpot_terms = ("dealer_jackpot",)

    ante: PositiveAmount
    max_ante: Annotated[PositiveAmount | None, LOOSER_IF_HIGHER] = None
    jackpot_bet: Amount = 1_00
    card_price: Amount = Field(
        default_factory=lambda rules: max(rules.get("ante", 0) // 5_00, 1) * 1_00
    )
    dealer_keeps: Annotated[int, whole(1, 13)] = 5
    ties: Annotated[str, choice("push", "lose")] = "push"
    dealer_jackpot: Annotated[str, choice("house", "carry-over")] = "house"
    paytable: Paytable = Field(default_factory=Paytable)

    @field_validator("max_ante")
    @classmethod
    def _not_below_the_ante(cls, most: int | None, info: ValidationInfo) -> int | None:
        if most and most < (ante := info.data.get("ante", 0)):
            raise Wrong("is below the ante", f"Make it {dollars(ante)} or more.")
        return most

    @property
    def has_jackpot(self) -> bool:
        return True

    def rule(self, rows: Sequence[Row], seats: Mapping[str, Seat]) -> Ruling:
        return _rule(rows, seats, self)

    def pushes(self, tied: Low) -> bool:
        """Whether a tie with the dealer gives the stakes back. A pair or trips never does."""
        return self.ties == "push" and not tied.is_paired

    def plays_for_jackpot(self, seat: Seat) -> bool:
        """A player who made no jackpot bet neither wins the jackpot nor blocks another's win."""
        return bool(seat.total("jackpot-bet")) or not self.jackpot_bet

    def winnings(self, tier: str, ante: int, bet: int) -> int:
        """All that is pushed to a winner, their own stakes included."""
        return 2 * ante + bet * (1 + self.paytable[tier])

    def unearnable_payout(self, seat: Seat, low: Low | None) -> list[Finding]:
        """Where the cards do not settle a hand, its payout must be one that some cards earn."""
        ante, bet, paid = seat.total("ante"), seat.total("bet"), seat.total("payout")
        earnable = [
            0,
            *(self.winnings(tier, ante, bet) for tier in ([low.tier] if low else PAYTABLE)),
        ]
        if self.pushes(low) if low else self.ties == "push":
            earnable.append(ante + bet)
        if paid in earnable:
            return []
        nearest = min(sorted(earnable), key=lambda cents: abs(cents - paid))
        detail = (
            f"no hand earns {dollars(paid)} on those stakes{' and cards' if low else ''};"
            f" the nearest right payout is {dollars(nearest)}"
        )
        return [Finding("wrong-payout", seat.player, nearest, paid, detail)]


def showdown(low: Low, dealer: Low, ante: int, bet: int, rules: DynamiteRules) -> tuple[str, int]:
    """The outcome, and all that is pushed to the player, their own stakes included."""
    if low.order < dealer.order:
        odds = rules.paytable[low.tier]
        return (
            f"wins: ante pays 1:1, bet {f'pays {odds}:1' if odds else 'comes back'}",
            rules.winnings(low.tier, ante, bet),
        )
    if low.order > dealer.order:
        return "loses", 0
    return ("ties: push", ante + bet) if rules.pushes(low) else ("ties: loses", 0)


def _rule(rows: Sequence[Row], seats: Mapping[str, Seat], rules: DynamiteRules) -> Ruling:
    dealer = Seat(DEALER, [row for row in rows if row.player == DEALER])
    faults = _deck_faults(rows)
    held = {seat.player: _holding(seat, faults) for seat in (*seats.values(), dealer)}
    lows = {player: low_of(cards) for player, cards in held.items() if cards}

    findings = _out_of_order(rows, seats) + impossible_cards(faults)
    if DEALER in lows:
        findings += _wrong_dealer_draw(dealer, rules.dealer_keeps)
    verdicts = []
    for player, seat in seats.items():
        findings += _wrong_stakes(seat, rules)
        outcome, due = ("folded", 0) if seat.folded else ("unknown", None)
        if not seat.folded and player in lows and DEALER in lows:
            stakes = seat.total("ante"), seat.total("bet")
            outcome, due = showdown(lows[player], lows[DEALER], *stakes, rules)
        elif not seat.folded:
            findings += rules.unearnable_payout(seat, lows.get(player))
        verdicts.append(_verdict(player, held[player], outcome, due))
    if DEALER in lows:
        verdicts.append(_verdict(DEALER, held[DEALER], "house hand", 0))

    playing = (seat for seat in seats.values() if not seat.folded and rules.plays_for_jackpot(seat))
    contenders = [*(seat.player for seat in playing), DEALER]
    claim, jackpot = _claim(rows, {party: lows.get(party) for party in contenders}, rules)
    for player, seat in seats.items():
        is_dynamite = player in lows and lows[player].tier == "dynamite"
        if (is_dynamite or seat.total("jackpot-payout")) and not rules.plays_for_jackpot(seat):
            jackpot = f"{player} made no jackpot bet, and is left out of the jackpot. {jackpot}"
    house = f"has {lows[DEALER].name}; lower wins" if DEALER in lows else "shows no known hand"
    return Ruling(f"The dealer {house}. {jackpot}", verdicts, findings, claim)


def _verdict(player: str, cards: Sequence[str], outcome: str, due: int | None) -> Verdict:
    worth = low_of(cards).name if cards else None
    return Verdict(player, " ".join(cards) or None, worth, outcome, due)


def _cards(rows: Iterable[Row], *actions: str) -> list[str]:
    return " ".join([row.cards for row in rows if row.action in actions]).split()


def _deck_faults(rows: Sequence[Row]) -> list[str]:
    seen = _cards(rows, "deal", "draw")
    faults = [
        "a joker" if rank == JOKER else f"{count} of rank {rank}, and the deck has 4"
        for rank, count in Counter([card[0] for card in seen]).items()
        if count > 4 or rank == JOKER
    ]
    if len(set(seen)) < len(seen):
        repeated = (card for card, count in Counter(seen).items() if count > 1)
        faults += [f"{card} more than once" for card in repeated if len(card) > 1]
    return faults


def _holding(seat: Seat, faults: list[str]) -> list[str]:
    """The three cards held at the end; none if they are not logged or make no sense."""
    dealt = _cards(seat.rows, "deal")
    if not dealt:
        return []
    if len(dealt) != 3:
        faults.append(f"{seat.player} is dealt {len(dealt)} cards")
        return []
    held, drew_unseen = dealt, False
    for row in seat.rows:
        if row.action == "draw":
            held += row.cards.split()
            drew_unseen = drew_unseen or not row.cards
        elif row.action == "discard":
            all_held = all(take_card(held, card) for card in row.cards.split())
            if not (all_held or drew_unseen):
                faults.append(f"{seat.player} discards {row.cards} without holding it")
                return []
    if drew_unseen:
        return []
    if len(held) != 3:
        faults.append(f"{seat.player} holds {len(held)} cards")
        return []
    return [] if JOKER in "".join(held) else held


def _out_of_order(rows: Sequence[Row], seats: Mapping[str, Seat]) -> list[Finding]:
    order = Order(_STEPS)
    for row in rows:
        order.take(row.player, row.action, _STEP_OF[row.action])
        if row.player == DEALER and row.action in ("discard", "draw"):
            order.pass_table_step(list(seats), _DEALER_DRAW)
    return order.findings


def _wrong_stakes(seat: Seat, rules: DynamiteRules) -> list[Finding]:
    ante = seat.total("ante")
    allowed = max(rules.ante, min(ante, rules.max_ante or ante))
    findings = seat.check("wrong-ante", "ante", allowed)
    findings += seat.check("wrong-jackpot-bet", "jackpot-bet", rules.jackpot_bet)
    if "bet" in seat.money or not seat.folded:
        findings += seat.check("wrong-bet", "bet", 2 * ante)
    if "draw" in seat.money:
        price = sum(_draw_price(row, rules.card_price) for row in seat.rows if row.action == "draw")
        findings += seat.check("wrong-card-price", "draw", price)
    return findings


def _draw_price(draw: Row, card_price: int) -> int:
    if draw.cards:
        return len(draw.cards.split()) * card_price
    allowed = (card_price, 2 * card_price, 3 * card_price)
    return min(allowed, key=lambda price: abs(price - (draw.amount or 0)))


def _wrong_dealer_draw(dealer: Seat, dealer_keeps: int) -> list[Finding]:
    def ranks(cards: Iterable[str]) -> str:
        return " ".join(sorted((card[0] for card in cards), key=RANK_VALUES.__getitem__))

    if any(JOKER in row.cards for row in dealer.rows):
        return []
    dealt = _cards(dealer.rows, "deal")
    expected = ranks(dealer_throws(dealt, dealer_keeps))
    actual = ranks(_cards(dealer.rows, "discard"))
    if expected == actual:
        return []
    detail = (
        f"from {' '.join(dealt)} the dealer should throw {expected or 'nothing'}"
        f" and threw {actual or 'nothing'}"
    )
    return [Finding("wrong-dealer-draw", DEALER, expected, actual, detail)]


def _claim(
    rows: Sequence[Row], lows: Mapping[str, Low | None], rules: DynamiteRules
) -> tuple[Claim | None, str]:
    """Who is due the jackpot, and why. Some of the hands that play for it may be unknown."""
    paid: dict[str, int] = {}
    payouts = [row for row in rows if row.action in ("payout", "jackpot-payout")]
    for row in payouts:
        if row.action == "jackpot-payout" and row.amount:
            paid[row.player] = paid.get(row.player, 0) + row.amount
    holders = [party for party, low in lows.items() if low and low.tier == "dynamite"]
    unknown = [party for party, low in lows.items() if low is None]

    winner = None
    if len(holders) > 1:
        why = f"{len(holders)} hands are A-2-3, so the jackpot carries over."
    elif holders and (not unknown or holders[0] in paid):
        winner, why = holders[0], f"The jackpot goes to the only A-2-3: {holders[0]}."
    elif not holders and (trusted := [party for party in paid if party in unknown]):
        winner, why = trusted[0], f"With no cards to check, the jackpot is {trusted[0]}'s as paid."
    else:
        why = "No lone A-2-3 is shown, so the jackpot carries over."
    if winner == DEALER and rules.dealer_jackpot == "carry-over":
        winner, why = None, "The dealer cannot win this table's jackpot, so it carries over."
    return Claim(winner, paid if payouts else None) if winner or paid else None, why
