"""What one hand of Dynamite does to its table's jackpot."""

from dataclasses import dataclass

from tests.model.dynamite import holding
from tests.model.log import DEALER

ACE_TWO_THREE = [1, 2, 3]


@dataclass
class Award:
    contributed: int
    due: dict  # by party
    payments: dict  # as booked, which may be more than the jackpot held
    paid: int = 0  # left the jackpot for players
    house_won: int = 0  # left it for the tray
    excess: int = 0  # players got this from the tray instead

    @property
    def growth(self):
        return self.contributed - self.paid - self.house_won


def award(table, hand, balance_before):
    contributed = sum(seat.total("jackpot-bet", "draw") for seat in hand.seats)
    balance = balance_before + contributed
    logged = hand.logged("jackpot-payout")
    winner = _winner(table, hand, logged, house_may_win=table.dealer_jackpot == "house")
    due = {winner: balance} if winner else {}
    result = Award(contributed, due, logged if logged or hand.logged("payout") else due)
    for party, amount in result.payments.items():
        covered = min(amount, balance)
        balance -= covered
        if party == DEALER:
            result.house_won += covered
        else:
            result.paid += covered
            result.excess += amount - covered
    return result


def check_award(ruling, result):
    for party in result.due | result.payments:
        due, paid = result.due.get(party, 0), result.payments.get(party, 0)
        ruling.compare("wrong-jackpot-payout", party, due, paid)


def _winner(table, hand, payees, house_may_win):
    bettors = [seat for seat in hand.unfolded if seat.total("jackpot-bet") or not table.jackpot_bet]
    holdings = {seat.player: holding(seat) for seat in [*bettors, hand.dealer]}
    shown = [party for party, ranks in holdings.items() if ranks == ACE_TWO_THREE]
    unknown = [party for party, ranks in holdings.items() if ranks is None]
    if len(shown) > 1:
        return None
    # With cards missing, a payee is trusted unless the cards that we do have say otherwise.
    candidates = [party for party in payees if party in (shown or unknown)] if unknown else shown
    return next((party for party in candidates if house_may_win or party != DEALER), None)
