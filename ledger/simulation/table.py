"""One table through the day: who sits down, what is dealt, and the slips around each hand."""

from collections.abc import Sequence
from datetime import UTC, datetime
from random import Random

from domain.house.house import Table
from domain.ids import hand_entry_id
from domain.settings import Settings
from ledger.simulation.chips import Chips, HandMoves, is_contribution, round_up
from ledger.simulation.fund import PlayTime, SharedFund
from ledger.simulation.games import ROUNDS
from ledger.simulation.mistakes import Mistakes
from ledger.simulation.people import People, PlayerVisit
from ledger.simulation.plan import Request
from ledger.simulation.play_log import row_seconds
from ledger.simulation.round import Planted, Round, Step
from ledger.simulation.schedule import Slot
from ledger.simulation.sheets import Sheets

_VOID_CHANCE = 0.004
_TIP_CHANCE = 0.08
_TIP = 1_00
_RESIZE_CHANCE = 0.03  # that the number of players changes before a hand
_BUY_IN_ANTES = (20, 40, 40, 60, 100)
_BANKNOTE = 20_00
_PLAY_BEGINS, _PLAY_ENDS = 0.15, 0.85  # as shares of a slot
_A_WIN_TAKES = 0.15  # of a hand's usual time, since a fund's other tables wait for its end


class SimulatedTable:
    def __init__(
        self,
        table: Table,
        chips: Chips,
        request: Request,
        rng: Random,
        people: People,
        sheets: Sheets,
    ) -> None:
        self.chips = chips
        self._table = table
        self._game = ROUNDS[table.game]
        self._request = request
        self._rng = rng
        self._people = people
        self._sheets = sheets
        self._mistakes = Mistakes(rng, self._game, request.mistakes)
        self._seated: list[PlayerVisit] = []
        self._seats = rng.choice(self._game.USUAL_PLAYERS)
        self._hand = 0

    def begin_day(self) -> None:
        self._hand = 0

    def play(self, slot: Slot) -> None:
        """The hand is dealt first, so that the buy-ins and fills before it can be large enough."""
        begins, ends = (slot.opens + slot.seconds * part for part in (_PLAY_BEGINS, _PLAY_ENDS))
        if fund := self.chips.fund:
            fund.reached(slot.opens)
            ends = max(ends, (begins := max(begins, fund.paying_until)) + 1)
        dealer = self._people.dealer_at(slot.table, begins)
        is_crooked = bool(self._request.collusion) and dealer == self._people.crooked_dealer
        is_void = self._rng.random() < _VOID_CHANCE
        mistake = None if is_void else self._mistakes.next_kind()

        self._change_seats(slot.opens, is_crooked=is_crooked, overfull=mistake == "player-count")
        hand = self._new_round(self._table.rules_at(datetime.fromtimestamp(int(begins), UTC)))
        self._hand += 1
        won_at = self._moment(int(begins + (ends - begins) * _A_WIN_TAKES), begins)
        if fund:
            hand.jackpot, hand.reserved = fund.meter_at(won_at), fund.reserved
        if is_void:
            hand.misdeal()
        else:
            self._play_out(hand, mistake, is_crooked=is_crooked)
        takings = HandMoves(hand.steps)
        self._supply_chips(slot.opens, hand, takings)
        if not is_void:
            self._hand_over(takings)
        logged = hand.logged_steps(is_meter_known=not (fund and fund.is_fed_by_counts))
        steps = [*logged, Step("void" if is_void else "end")]
        over = (
            self._share(fund, hand, steps, (begins, ends), won_at) if fund and not is_void else ends
        )
        self._sheets.log.hand(self._table.name, self._hand, dealer, steps, begins, over)

        if slot.ends_sitting:
            self._see_off(list(self._seated), ends)

    def _moment(self, second: int, begins: float) -> PlayTime:
        entry = hand_entry_id(self._table.name, "", str(self._hand))
        return PlayTime(second, int(begins), (len(entry), entry))

    def _share(
        self,
        fund: SharedFund,
        hand: Round,
        rows: Sequence[Step],
        span: tuple[float, float],
        won_at: PlayTime,
    ) -> float:
        """Give to a shared fund, and take any award from it. Returns when the hand is over."""
        (begins, ends), paid = span, hand.total("jackpot-payout")
        if paid:  # its last row must fall in the second for which its prize was worked out
            ends = begins + max(won_at.second + 0.5 - begins, 0) * len(rows) / (len(rows) - 1)
        timed = zip(row_seconds(len(rows), begins, ends), rows, strict=True)
        fund.give(
            (won_at._replace(second=second), row.cents or 0)
            for second, row in timed
            if is_contribution(row)
        )
        if paid:
            fund.pay(won_at, paid, is_whole=hand.WINS_WHOLE_JACKPOT)
        return ends

    def _new_round(self, rules: Settings) -> Round:
        antes = {visit.player: self._game.ante_for(rules, visit.boldness) for visit in self._seated}
        return self._game(self._rng, rules, self._request.style, antes, self.chips.jackpot)

    def _play_out(self, hand: Round, mistake: str | None, *, is_crooked: bool) -> None:
        planted = hand.play(mistake)
        if mistake == "player-count":
            planted = Planted(mistake, None, str(self._game.MOST_PLAYERS), str(len(hand.antes)))
        elif mistake == "hand-gap" and self._hand > 1:
            planted = Planted(mistake, None, str(self._hand), str(self._hand + 1))
            self._hand += 1
        elif mistake and not planted:
            self._mistakes.put_off(mistake)
        friend = self._people.accomplice
        can_overpay = (
            is_crooked and not planted and friend in hand.antes and friend not in hand.folded
        )
        if can_overpay and self._rng.random() < self._request.collusion:
            planted = hand.overpay(friend)
        if planted:
            self._sheets.mistake(self._table.name, self._hand, planted)

    def _change_seats(self, moment: float, *, is_crooked: bool, overfull: bool) -> None:
        seated, most = self._seated, self._game.MOST_PLAYERS
        for visit in seated:
            visit.hands_left -= 1
            if visit.tip:
                self._sheets.log.slip(moment, "tip", self._table.name, visit.player, visit.tip)
                visit.chips -= visit.tip
                visit.tip = 0
        if self._rng.random() < _RESIZE_CHANCE:
            self._seats = self._rng.choice(self._game.USUAL_PLAYERS)
        self._see_off([visit for visit in seated if visit.hands_left <= 0], moment)
        if is_crooked and (accomplice := self._people.accomplice_if_free()):
            seated.insert(0, accomplice)
        self._see_off(seated[most:], moment)
        while len(seated) < (most + 1 if overfull else self._seats):
            seated.append(self._people.arrival(seated))
            if len(seated) > self._seats:
                seated[-1].hands_left = 1

    def _see_off(self, leaving: list[PlayerVisit], moment: float) -> None:
        for visit in leaving:
            self._seated.remove(visit)
            self._people.leave(visit)
            if visit.chips:
                self._sheets.log.slip(moment, "cash-out", "", visit.player, visit.chips)

    def _supply_chips(self, moment: float, hand: Round, takings: HandMoves) -> None:
        log, table = self._sheets.log, self._table.name
        buy_ins = []
        for visit in self._seated:
            if (needed := takings.staked[visit.player]) > visit.chips:
                wanted = hand.antes[visit.player] * self._rng.choice(_BUY_IN_ANTES)
                buy_ins.append((visit, round_up(max(wanted, needed), _BANKNOTE)))
        sold = sum([cents for _, cents in buy_ins])
        leaving = sold + max(-takings.places["tray"], 0)
        if restocked := self.chips.restock(leaving, is_opening=self._hand == 1):
            log.slip(moment, "fill" if restocked > 0 else "credit", table, "", abs(restocked))
        for visit, cents in buy_ins:
            log.slip(moment, "buy-in", table, visit.player, cents)
            self.chips.sell(cents)
            visit.chips += cents

    def _hand_over(self, takings: HandMoves) -> None:
        self.chips.take(takings.places)
        for visit in self._seated:
            gain = takings.won.get(visit.player, 0) - takings.staked[visit.player]
            visit.chips += gain
            if gain > _TIP and self._rng.random() < _TIP_CHANCE:
                visit.tip = _TIP
