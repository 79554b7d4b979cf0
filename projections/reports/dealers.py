"""Each dealer's hands and mistakes. A hand counts on its gaming day, for its first dealer."""

from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass
from decimal import Decimal
from typing import Annotated

from domain.calendar import Period
from domain.findings import FINDING_KINDS
from domain.ids import DEALER, id_key
from domain.money import dollars, percent
from projections.books import Books
from projections.report import Column, Option, Report, money, tabulate
from projections.reports.dealer_pairs import (
    FALSE_ALARM_RATE,
    Overpayment,
    Pair,
    PairTest,
    weigh_pairs,
)

_NOT_LOGGED = ""  # the key of hands whose log names no dealer
_SMALLEST_P_VALUE = 1e-99


@dataclass(slots=True)
class _Record:
    name: str | None = None  # the first spelling in the period
    hands: int = 0
    voids: int = 0
    mistakes: int = 0
    overpaid: int = 0
    underpaid: int = 0
    uncollected: int = 0


@dataclass(frozen=True, slots=True)
class DealerReview:
    _period: Period
    _records: Mapping[str, _Record]  # by folded name
    _test: PairTest

    @property
    def _flagged(self) -> list[Pair]:
        return [pair for pair in self._test.pairs if pair.flagged]

    @property
    def by_dealer(self) -> Report:
        favoured = defaultdict(list)
        for pair in self._flagged:
            favoured[pair.dealer].append(pair.player)
        columns = (
            Column("dealer"),
            Column("hands", "count", totalled=True),
            Column("voids", "count", totalled=True, minor=True),
            Column("mistakes", "count", totalled=True),
            Column("mistake_percent", "percent", minor=True),
            *(money("overpaid"), money("underpaid"), money("uncollected")),
            *(Column("flagged", "flag", minor=True), Column("favours")),
        )
        rows = (
            (
                *(it.name, it.hands, it.voids, it.mistakes, percent(it.mistakes, it.hands)),
                *(it.overpaid, it.underpaid, it.uncollected),
                *(key in favoured, ", ".join(favoured.get(key, ())) or None),
            )
            for key, it in sorted(self._records.items(), key=lambda it: (not it[0], it[0]))
        )
        notes = [*map(self._accusation, self._flagged), self._method()]
        if _NOT_LOGGED in self._records:
            notes.append("The row with no dealer holds the hands whose log names none.")
        return tabulate(f"Dealers, {self._period}", columns, rows, notes)

    @property
    def by_pair(self) -> Report:
        columns = (
            *(Column("dealer"), Column("player"), Column("hands", "count")),
            *(Column("times", "count"), Column("out_of", "count"), Column("by_chance")),
            *(money("overpaid", totalled=False), Column("p_value"), Column("flagged", "flag")),
        )
        rows = (
            (
                *(self._records[it.dealer].name, it.player, it.hands, it.overpayments),
                *(it.of_overpayments, Decimal(f"{it.by_chance:.2f}"), it.cents),
                *(f"{min(max(it.p_value, _SMALLEST_P_VALUE), 1):.2g}", it.flagged),
            )
            for it in self._test.pairs
        )
        listed = "Listed: players whom one dealer overpaid twice or more, and beyond their share."
        title = f"Dealers and the players they overpaid, {self._period}"
        return tabulate(title, columns, rows, [listed, self._method()])

    def _accusation(self, pair: Pair) -> str:
        return (
            f"Flagged: {pair.overpayments:,} of {self._records[pair.dealer].name}'s"
            f" {pair.of_overpayments:,} overpayments went to {pair.player}"
            f" ({dollars(pair.cents):,} in all), where chance would give {pair.by_chance:.1f}."
            " That is a reason to look at the tape, not proof."
        )

    def _method(self) -> str:
        tested = self._test.tested
        if not tested:
            return (
                "No pair was tested: that takes an overpayment, a named dealer and a rated player."
            )
        return (
            "The test sets each player's share of a dealer's overpayments against their share of"
            " that dealer's seats, game by game: an exact one-sided binomial test, with"
            f" Bonferroni's correction for {tested:,} pair{'s' * (tested != 1)}. False alarms: if"
            f" overpayments fall at random, at most {FALSE_ALARM_RATE:.0%} of reports flag anyone."
            f"{'' if self._flagged else ' No pair is flagged.'}"
        )


def dealers_report(
    books: Books,
    period: Period,
    *,
    pairs: Annotated[bool, Option("List dealer and player pairs, with their odds.")] = False,
) -> Report:
    """Show each dealer's mistakes, and whom they favour.

    A dealer is flagged when their overpayments go to one player more often than chance allows.
    Being sloppy with everyone is not flagged.
    """
    review = review_dealers(books, period)
    return review.by_pair if pairs else review.by_dealer


def review_dealers(books: Books, period: Period) -> DealerReview:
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
    return DealerReview(period, records, weigh_pairs(books, period, overpayments))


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
