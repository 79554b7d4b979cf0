"""The report on each dealer's hands and mistakes.

A closed period keeps the figures that it was signed with, and later changes go beside them.
"""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from decimal import Decimal
from typing import Annotated

from domain.calendar import Period
from domain.money import dollars, percent
from domain.rules.review.dealers import NOT_LOGGED, DealerRecord, dealer_records
from domain.rules.review.favouring import FALSE_ALARM_RATE, Overpayment, Pair, PairTest, weigh_pairs
from domain.steps import step, words
from projections.books import Books
from projections.facts.revenue.signed import as_signed
from projections.facts.review.dealing import hands_dealt, mistakes, seats, shifts_out
from projections.report import Column, Option, Report, Value, money, tabulate

_SMALLEST_P_VALUE = 1e-99
_OF_PAIRS = Column("flagged", "flag", minor=2), Column("favours", minor=1)
_COLUMNS = (
    Column("dealer"),
    Column("hands", "count", totalled=True),
    Column("voids", "count", totalled=True, minor=2),
    Column("mistakes", "count", totalled=True),
    Column("mistake_percent", "percent", minor=2),
    money("overpaid"),
    money("underpaid"),
    money("uncollected"),
    *_OF_PAIRS,
    money("over_short", totalled=False, label="over/short"),
    Column("shifts_short", "count", minor=2),
    Column("later_hands", "count", totalled=True, minor=1),
    Column("later_mistakes", "count", totalled=True, minor=1),
    money("later_cost", minor=1),
)


@dataclass(frozen=True, slots=True)
class DealerReview:
    _period: Period
    _records: Mapping[str, DealerRecord]  # by dealer_key, as signed
    _test: PairTest
    _now: Mapping[str, DealerRecord]  # with what has been booked since the period was closed
    _test_now: PairTest

    @property
    def by_dealer(self) -> Report:
        notes = [*map(self._accusation, _flagged(self._test)), _method(self._test), *self._notes()]
        if self._records != self._now:
            notes += (
                f"With the later changes, {self._now[pair.dealer].name} and {pair.player} are"
                " flagged."
                for pair in _flagged(self._test_now)
            )
        return tabulate(f"Dealers, {self._period}", _COLUMNS, self._rows(), notes)

    @property
    def for_outsiders(self) -> Report:
        """A favoured player is a pattern about a patron, so this has no trace of the test."""
        whole = self.by_dealer
        columns = [column for column in _COLUMNS if column not in _OF_PAIRS]
        rows = [{column.name: row[column.name] for column in columns} for row in whole]
        return replace(whole, columns=columns, rows=rows, notes=list(self._notes()))

    def _notes(self) -> Iterator[str]:
        if any(record.shifts_out for record in self._records.values()):
            yield (
                "Over/short is that of each table's shift, or whole day, in which they dealt."
                " Dealers who shared one each show all of it, so it has no total."
            )
        if NOT_LOGGED in self._records:
            yield "The row with no dealer holds the hands whose log names none."
        if self._records != self._now:
            yield (
                "These figures are as they were signed. Later hands, later mistakes and later cost"
                " show what was booked or reversed after the close."
            )

    def _rows(self) -> Iterator[Sequence[Value]]:
        favoured = defaultdict(list)
        for pair in _flagged(self._test):
            favoured[pair.dealer].append(pair.player)
        keys = sorted({*self._records, *self._now}, key=lambda key: (not key, key))
        return (self._row(key, favoured.get(key, ())) for key in keys)

    def _row(self, key: str, favoured: Sequence[str]) -> Sequence[Value]:
        now = self._now.get(key, DealerRecord())
        signed = self._records.get(key, DealerRecord(now.name))
        dealt = signed.name, signed.hands, signed.voids
        wrong = signed.mistakes, percent(signed.mistakes, signed.hands)
        costs = signed.overpaid, signed.underpaid, signed.uncollected
        favours = bool(favoured), ", ".join(favoured) or None
        out = sum(signed.shifts_out), sum(cents < 0 for cents in signed.shifts_out)
        later = now.hands - signed.hands, now.mistakes - signed.mistakes, now.cost - signed.cost
        return (*dealt, *wrong, *costs, *favours, *out, *later)

    @property
    def by_pair(self) -> Report:
        """Uses all that is now known, so that a log held back past the close hides nobody."""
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
    elsewhere = words(
        " No pair is flagged. A few overpayments may still stand out in the whole room. See: ",
        step("report patterns"),
    )
    return words(
        "The test sets each player's share of a dealer's overpayments against their share of"
        " that dealer's seats, game by game: an exact one-sided binomial test, with"
        f" Bonferroni's correction for {tested:,} pair{'s' * (tested != 1)}. False alarms: if"
        f" overpayments fall at random, at most {FALSE_ALARM_RATE:.0%} of reports flag anyone.",
        "" if _flagged(test) else elsewhere,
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


def review_dealers(books: Books, period: Period, *, tests_pairs: bool = True) -> DealerReview:
    def weighed(overpayments: Sequence[Overpayment], view: Books) -> PairTest:
        return weigh_pairs(overpayments, seats(view, period)) if tests_pairs else PairTest(0, [])

    def records_in(view: Books) -> tuple[dict[str, DealerRecord], list[Overpayment]]:
        return dealer_records(hands_dealt(view, period), mistakes(view, period))

    now, overpayments = records_in(books)
    test_now = weighed(overpayments, books)
    with as_signed(books, period) as signed:
        records, overpaid_then = (now, overpayments) if signed is books else records_in(signed)
        # If no hand has changed, today's test is used, for it knows of players merged since.
        test = test_now if records == now else weighed(overpaid_then, signed)
        for key, variances in shifts_out(signed, period).items():
            records[key].shifts_out = variances
    return DealerReview(period, records, test, now, test_now)
