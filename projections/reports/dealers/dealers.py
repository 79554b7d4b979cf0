"""Each dealer's hands and mistakes. A hand counts on its gaming day, for its first dealer.

A closed period keeps the figures that it was signed with, and later changes go beside them.
"""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from decimal import Decimal
from typing import Annotated

from domain.calendar import Period
from domain.findings import FINDING_KINDS
from domain.ids import DEALER, id_key
from domain.money import dollars, percent
from projections.books import Books
from projections.facts.signed import as_signed
from projections.report import Column, Option, Report, Value, money, tabulate
from projections.reports.dealers.pairs import (
    FALSE_ALARM_RATE,
    Overpayment,
    Pair,
    PairTest,
    weigh_pairs,
)
from projections.reports.dealers.shifts import shifts_out

_NOT_LOGGED = ""  # the key of hands whose log names no dealer
_SMALLEST_P_VALUE = 1e-99
_COLUMNS = (
    Column("dealer"),
    Column("hands", "count", totalled=True),
    Column("voids", "count", totalled=True, minor=2),
    Column("mistakes", "count", totalled=True),
    Column("mistake_percent", "percent", minor=2),
    money("overpaid"),
    money("underpaid"),
    money("uncollected"),
    Column("flagged", "flag", minor=2),
    Column("favours", minor=1),
    money("over_short", totalled=False, label="over/short"),
    Column("shifts_short", "count", minor=2),
    Column("later_hands", "count", totalled=True, minor=1),
    Column("later_mistakes", "count", totalled=True, minor=1),
    money("later_cost", minor=1),
)


@dataclass(slots=True)
class _Record:
    name: str | None = None  # the first spelling in the period
    hands: int = 0
    voids: int = 0
    mistakes: int = 0
    overpaid: int = 0
    underpaid: int = 0
    uncollected: int = 0
    shifts_out: Sequence[int] = field(default=(), compare=False)

    @property
    def cost(self) -> int:
        return self.overpaid - self.underpaid + self.uncollected


@dataclass(frozen=True, slots=True)
class DealerReview:
    _period: Period
    _records: Mapping[str, _Record]  # by folded name
    _test: PairTest
    _now: Mapping[str, _Record]  # with what has been booked since the period was closed
    _test_now: PairTest

    @property
    def by_dealer(self) -> Report:
        favoured = defaultdict(list)
        for pair in _flagged(self._test):
            favoured[pair.dealer].append(pair.player)
        keys = sorted({*self._records, *self._now}, key=lambda key: (not key, key))
        rows = (self._row(key, favoured.get(key, ())) for key in keys)
        notes = [*map(self._accusation, _flagged(self._test)), _method(self._test)]
        if any(record.shifts_out for record in self._records.values()):
            notes.append(
                "Over/short is that of each table's shift, or whole day, in which they dealt."
                " Dealers who shared one each show all of it, so it has no total."
            )
        if self._records != self._now:
            notes.append(
                "These figures are as signed. The later_ columns hold what has changed since."
            )
            notes += (
                f"With those changes, {self._now[pair.dealer].name} and {pair.player} are flagged."
                for pair in _flagged(self._test_now)
            )
        if _NOT_LOGGED in self._records:
            notes.append("The row with no dealer holds the hands whose log names none.")
        return tabulate(f"Dealers, {self._period}", _COLUMNS, rows, notes)

    def _row(self, key: str, favoured: Sequence[str]) -> Sequence[Value]:
        now = self._now.get(key, _Record())
        signed = self._records.get(key, _Record(now.name))
        dealt = signed.name, signed.hands, signed.voids
        mistakes = signed.mistakes, percent(signed.mistakes, signed.hands)
        costs = signed.overpaid, signed.underpaid, signed.uncollected
        favours = bool(favoured), ", ".join(favoured) or None
        out = sum(signed.shifts_out), sum(cents < 0 for cents in signed.shifts_out)
        later = now.hands - signed.hands, now.mistakes - signed.mistakes, now.cost - signed.cost
        return (*dealt, *mistakes, *costs, *favours, *out, *later)

    @property
    def by_pair(self) -> Report:
        """On all that is now known, so that a log held back until after the close hides nobody."""
        columns = (
            *(Column("dealer"), Column("player"), Column("hands", "count")),
            *(Column("times", "count"), Column("out_of", "count"), Column("by_chance")),
            *(money("overpaid", totalled=False), Column("p_value"), Column("flagged", "flag")),
        )
        rows = (
            (
                *(self._now[pair.dealer].name, pair.player, pair.hands, pair.overpayments),
                *(pair.of_overpayments, Decimal(f"{pair.by_chance:.2f}"), pair.cents),
                *(f"{min(max(pair.p_value, _SMALLEST_P_VALUE), 1):.2g}", pair.flagged),
            )
            for pair in self._test_now.pairs
        )
        listed = "Listed: players whom one dealer overpaid twice or more, and beyond their share."
        title = f"Dealers and the players they overpaid, {self._period}"
        return tabulate(title, columns, rows, [listed, _method(self._test_now)])

    def _accusation(self, pair: Pair) -> str:
        return (
            f"Flagged: {pair.overpayments:,} of {self._records[pair.dealer].name}'s"
            f" {pair.of_overpayments:,} overpayments went to {pair.player}"
            f" ({dollars(pair.cents):,} in all), where chance would give {pair.by_chance:.1f}."
            " That is a reason to look at the tape, not proof."
        )


def _method(test: PairTest) -> str:
    tested = test.tested
    if not tested:
        return "No pair was tested: that takes an overpayment, a named dealer and a rated player."
    return (
        "The test sets each player's share of a dealer's overpayments against their share of"
        " that dealer's seats, game by game: an exact one-sided binomial test, with"
        f" Bonferroni's correction for {tested:,} pair{'s' * (tested != 1)}. False alarms: if"
        f" overpayments fall at random, at most {FALSE_ALARM_RATE:.0%} of reports flag anyone."
        f"{'' if _flagged(test) else ' No pair is flagged.'}"
    )


def _flagged(test: PairTest) -> list[Pair]:
    return [pair for pair in test.pairs if pair.flagged]


def dealers_report(
    books: Books,
    period: Period,
    *,
    pairs: Annotated[
        bool, Option("List those overpaid twice or more and beyond their share.")
    ] = False,
) -> Report:
    """Show each dealer's mistakes, and whom they favour.

    A dealer is flagged when their overpayments go to one player more often than chance allows.
    Being sloppy with everyone is not flagged.
    """
    review = review_dealers(books, period)
    return review.by_pair if pairs else review.by_dealer


def review_dealers(books: Books, period: Period) -> DealerReview:
    now, overpayments = _tally(books, period)
    test_now = weigh_pairs(books, period, overpayments)
    with as_signed(books, period) as signed:
        records, as_then = (now, overpayments) if signed is books else _tally(signed, period)
        # Where no hand has changed, the test takes in the players merged since.
        test = test_now if records == now else weigh_pairs(signed, period, as_then)
        for key, variances in shifts_out(signed, period).items():
            records[key].shifts_out = variances
    return DealerReview(period, records, test, now, test_now)


def _tally(books: Books, period: Period) -> tuple[dict[str, _Record], list[Overpayment]]:
    records = _hands_dealt(books, period)
    overpayments = []
    for dealer, entry, table, kind, player, excess in books.db.stream(
        "SELECT dealer, findings.entry, findings.table_name, findings.kind, findings.player,"
        " actual_cents - expected_cents"
        " FROM findings JOIN entries ON entries.entry = findings.entry"
        " WHERE findings.day BETWEEN ? AND ? AND findings.status <> 'withdrawn'"
        " AND findings.kind <> 'hand-gap'",
        *(period.first, period.last),
    ):
        key = id_key(dealer or _NOT_LOGGED)
        _add_mistake(records[key], kind, player, excess or 0)
        if (
            key
            and FINDING_KINDS[kind].cost == "payment"
            and player not in (None, DEALER)
            and excess > 0
        ):
            game = books.house.table(table).game
            overpayments.append(Overpayment(entry, key, game, player, excess))
    return records, overpayments


def _hands_dealt(books: Books, period: Period) -> dict[str, _Record]:
    records: dict[str, _Record] = {}
    for dealer, status, hands, _ in books.db.rows(
        "SELECT dealer, status, COUNT(*), MIN(position) FROM entries WHERE day BETWEEN ? AND ?"
        " AND kind = 'hand' AND status <> 'reversed' GROUP BY 1, 2 ORDER BY 4",
        *(period.first, period.last),
    ):
        record = records.setdefault(id_key(dealer or _NOT_LOGGED), _Record(dealer))
        if status == "void":
            record.voids += hands
        else:
            record.hands += hands
    return records


def _add_mistake(record: _Record, kind: str, player: str | None, excess: int) -> None:
    record.mistakes += 1
    if FINDING_KINDS[kind].cost == "payment" and player != DEALER:
        record.overpaid += max(excess, 0)
        record.underpaid += max(-excess, 0)
    elif FINDING_KINDS[kind].cost == "charge":
        record.uncollected += max(-excess, 0)
