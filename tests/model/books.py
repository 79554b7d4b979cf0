"""What a play log adds up to, worked out from its rows alone."""

from collections import Counter, defaultdict
from itertools import pairwise

from tests.model import china_dragon, dynamite
from tests.model.hand import TEXT_KINDS, Hand
from tests.model.house import CHINA_DRAGON, DYNAMITE
from tests.model.jackpot import award, check_award
from tests.model.log import DEALER, write_csv
from tests.model.money import cents, dollars

RULES = {CHINA_DRAGON: china_dragon.rule, DYNAMITE: dynamite.rule}
FINDING_COLUMNS = ("day", "table", "hand", "kind", "player", "expected", "actual")
COUNT_COLUMNS = ("day", "table", "opener", "closer", "drop", "fees", "jackpot")
PLAYER_SLIPS = {"buy-in": "buy_ins", "cash-out": "cash_outs", "tip": "tips"}
TABLE_SLIPS = {"buy-in": "drop", "fill": "fills", "credit": "credits"}


def books(floor, entries=None, reversed_entries=()):
    """The books of some entries (default: all), less the reversed ones, which leave no gap."""
    undone = set(reversed_entries)
    chosen = floor.entries if entries is None else entries
    standing = floor.in_play_order(entry for entry in chosen if entry not in undone)
    return Books(floor.tables, standing, undone)


def comparable(findings):
    """Findings from any source, in the columns and order that the model gives them."""
    rows = [{column: finding[column] for column in FINDING_COLUMNS} for finding in findings]
    for row in rows:
        if row["kind"] in TEXT_KINDS:
            row.update(expected=None, actual=None)
    return sorted(rows, key=lambda row: [value or "" for value in row.values()])


class Flows:
    """Named figures by owner and gaming day."""

    def __init__(self):
        self._figures = defaultdict(lambda: defaultdict(Counter))

    def add(self, owner, day, **figures):
        self._figures[owner][day].update(figures)

    def owners(self):
        return sorted(self._figures)

    def days(self, owner, first=None, last=None):
        days = self._figures.get(owner, ())
        return sorted(day for day in days if str(first or day) <= day <= str(last or day))

    def total(self, owner, first=None, last=None):
        total = Counter()
        for day in self.days(owner, first, last):
            total.update(self._figures[owner][day])
        return total


class Books:
    """Reports take gaming days, inclusive, as dates or ISO text."""

    def __init__(self, tables, entries, reversed_entries):
        self._tables = [tables[name] for name in sorted(tables)]
        self._by_player, self._by_table = Flows(), Flows()
        self._jackpot_balances = {table.name: table.opening_jackpot for table in self._tables}
        self._findings = list(_hand_gaps(entries, reversed_entries))
        for entry in entries:
            if entry.hand is None:
                self._book_slip(entry)
            elif entry.action == "void":
                self._by_table.add(entry.table, entry.day)  # an active day, though nothing moved
            else:
                self._book_hand(tables[entry.table], entry)

    def players(self, first=None, last=None):
        return [
            self._player_row(player, first, last)
            for player in self._by_player.owners()
            if self._by_player.days(player, first, last)
        ]

    def tables(self, first=None, last=None):
        return [self._table_row(table, first, last) for table in self._tables]

    def jackpots(self, first=None, last=None):
        tables = [table for table in self._tables if table.game == DYNAMITE]
        return [self._jackpot_row(table, first, last) for table in tables]

    def findings(self):
        return comparable(dict(zip(FINDING_COLUMNS, row, strict=True)) for row in self._findings)

    def count_sheet(self):
        rows = [
            self._count_row(table, day)
            for table in self._tables
            for day in self._by_table.days(table.name)
        ]
        return write_csv(COUNT_COLUMNS, sorted(rows, key=lambda row: row["day"]))

    def _book_slip(self, entry):
        [row] = entry.rows
        amount = cents(row["amount"])
        if column := PLAYER_SLIPS.get(entry.action):
            self._by_player.add(_pooled(row["player"]), entry.day, **{column: amount})
        if entry.table:
            self._by_table.add(
                entry.table, entry.day, **{TABLE_SLIPS.get(entry.action, "tips"): amount}
            )

    def _book_hand(self, table, entry):
        hand = Hand(entry.rows)
        ruling = RULES[table.game](table, hand)
        self._by_table.add(table.name, entry.day, hands=1)
        for seat in hand.seats:
            fees, won = seat.total("fee"), ruling.payouts.get(seat.player, 0)
            wagered = seat.total("ante", "bet", "jackpot-bet", "draw")
            player = _pooled(seat.player)
            self._by_player.add(player, entry.day, hands=1, wagered=wagered, fees=fees, won=won)
            self._by_table.add(
                table.name, entry.day, fees=fees, win=seat.total("ante", "bet") - won
            )
        if table.game == DYNAMITE:
            result = award(table, hand, self._jackpot_balances[table.name])
            check_award(ruling, result)
            self._book_award(entry, result)
        self._findings += [(entry.day, table.name, entry.hand, *found) for found in ruling.findings]

    def _book_award(self, entry, result):
        self._jackpot_balances[entry.table] += result.growth
        self._by_table.add(
            entry.table,
            entry.day,
            contributed=result.contributed,
            paid=result.paid,
            house_won=result.house_won,
            win=result.house_won - result.excess,
        )
        for party, amount in result.payments.items():
            if party != DEALER:
                self._by_player.add(_pooled(party), entry.day, won=amount)

    def _player_row(self, player, first, last):
        flows = self._by_player.total(player, first, last)
        ever = self._by_player.total(player, last=last)
        return {
            "player": player,
            "hands": flows["hands"],
            **_amounts(flows, "wagered", "fees", "won"),
            "net": dollars(_net(flows)),
            **_amounts(flows, "buy_ins", "cash_outs", "tips"),
            "balance": dollars(_net(ever) + ever["buy_ins"] - ever["cash_outs"] - ever["tips"]),
        }

    def _table_row(self, table, first, last):
        flows = self._by_table.total(table.name, first, last)
        return {
            "table": table.name,
            "game": table.game,
            "hands": flows["hands"],
            **_amounts(flows, "fees", "win", "drop", "fills", "credits"),
            "tray": dollars(self._tray(table, last)),
        }

    def _jackpot_row(self, table, first, last):
        flows = self._by_table.total(table.name, first, last)
        balance = self._jackpot(table, last)
        return {
            "table": table.name,
            "opening": dollars(balance - _jackpot_growth(flows)),
            **_amounts(flows, "contributed", "paid", "house_won"),
            "balance": dollars(balance),
        }

    def _count_row(self, table, day):
        flows = self._by_table.total(table.name, day, day)
        closer = self._tray(table, day)
        return {
            "day": day,
            "table": table.name,
            "opener": dollars(closer - _tray_growth(flows)),
            "closer": dollars(closer),
            "drop": dollars(flows["drop"]),
            "fees": dollars(flows["fees"]) if table.game == CHINA_DRAGON else "",
            "jackpot": dollars(self._jackpot(table, day)) if table.game == DYNAMITE else "",
        }

    def _tray(self, table, last):
        return table.opening_tray + _tray_growth(self._by_table.total(table.name, last=last))

    def _jackpot(self, table, last):
        return table.opening_jackpot + _jackpot_growth(self._by_table.total(table.name, last=last))


def _hand_gaps(entries, reversed_entries):
    numbered = defaultdict(dict)
    # Standing entries come last, so that a corrected hand replaces its reversed version.
    for entry in [*reversed_entries, *entries]:
        if entry.hand and entry.hand.isdecimal():
            numbered[entry.day, entry.table][int(entry.hand)] = entry
    for (day, table), hands in numbered.items():
        standing = [number for number in sorted(hands) if hands[number] not in reversed_entries]
        for before, after in pairwise(standing):
            if missing := set(range(before, after)) - hands.keys():
                hand = hands[after].hand
                yield day, table, hand, "hand-gap", None, str(min(missing)), hand


def _pooled(player):
    return "anon" if player.casefold().startswith("anon:") else player


def _amounts(flows, *columns):
    return {column: dollars(flows[column]) for column in columns}


def _net(flows):
    return flows["won"] - flows["wagered"] - flows["fees"]


def _tray_growth(flows):
    return flows["fills"] - flows["credits"] - flows["drop"] + flows["win"]


def _jackpot_growth(flows):
    return flows["contributed"] - flows["paid"] - flows["house_won"]
