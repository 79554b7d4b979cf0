"""Each of the cage's holdings, rolled forward through a period."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from decimal import Decimal
from itertools import groupby
from typing import Annotated

from domain.accounting.accounts import CAGE
from domain.accounting.flows import FLOWS
from domain.accounting.holdings import HOLDINGS
from domain.calendar import Period
from domain.money import dollars
from domain.problems import one_of
from projections.books import Books
from projections.facts.cage import ABSORBED, DROP, FEES, LATE, Holding, held_before, holdings_in
from projections.facts.credit import OVERPAID, breaches
from projections.models.signers import signers_by
from projections.models.totals import up_to
from projections.report import Column, Option, Report, Value, money, tabulate
from projections.reports.accounts.ledger_totals import ledger_totals

_PER = ("day", "shift")
_DAY = Column("day", "day")
_SIGNERS = ("counted_by", "verified_by")
_LINES = {
    "buy_ins": "buy-ins",
    "cash_outs": "cash-outs",
    "write_offs": "write-offs",
    "prior_period": "prior-period items",
    "in_ledger": "in the ledger",
    "unposted": "not yet posted",
    "over_short": "over/short",
    "already_counted": "already in a count",
}


@FLOWS.derived
def _kinds() -> Mapping[str, str]:
    """The field that each flow feeds."""
    kinds = {flow.name: flow.cage_field for flow in FLOWS.values() if flow.cage_field}
    return {LATE: "prior_period", ABSORBED: "already_counted", **kinds, DROP: "drop", FEES: "fees"}


def cage_report(
    books: Books,
    period: Period,
    *,
    per: Annotated[str | None, Option("Rows for each day, or each shift.", choices=_PER)] = None,
) -> Report:
    """Roll the cage's cash, chips, checks and markers forward.

    Drop and fees arrive as counted, at the end of their gaming day. Closing is in_ledger, the
    trial balance's figure, plus unposted: the open days' drop, fees and over/short.
    """
    cage, title = books.house.casino.cage, f"Cage, {period}"
    per = per and one_of(per, _PER)
    when = {None: [], "day": [_DAY], "shift": [_DAY, Column("shift")]}[per]
    columns = _columns(when)
    if cage is None:
        return tabulate(title, columns, [], ["The house file has no [cage], so it is not kept."])
    if period.last < cage.first_day:
        return tabulate(title, columns, [], [f"The cage opens on {cage.first_day}."])
    period = Period(max(period.first, cage.first_day), period.last)
    opening = held_before(books, cage, period.first)
    holdings = list(holdings_in(books, cage, period, opening))
    notes = list(_notes(books, period, holdings))
    if per:
        signers = signers_by(
            books.db, period, lambda row: (row.table_name, row.day, row.label)[: len(when) + 1]
        )
        rows = [
            (*key, *row, *(signers[CAGE, *key][role] for role in _SIGNERS))
            for key, part in _parts(holdings, per)
            for row in _rows({}, part)
        ]
        report = tabulate(title, columns, rows, notes)
        brief = [column for column in columns if column.name not in _kinds().values()]
        return replace(report, for_people=replace(report, columns=brief, notes=()))
    in_ledger = Counter[str]()
    for total in ledger_totals(books, up_to(period.last)):
        in_ledger[total.account] += total.cents
    closing = {**opening, **{HOLDINGS[holding.name]: holding.closing for holding in holdings}}
    rows = [
        (*row, in_ledger[account], closing[account] - in_ledger[account])
        for row, account in zip(_rows(opening, holdings), HOLDINGS.values(), strict=True)
    ]
    if any(row[-1] for row in rows):
        notes.append("The ledger takes in a day's drop, fees and over/short when it is closed.")
    report = tabulate(title, columns, rows, notes)
    return replace(report, for_people=_by_line(report))


def _columns(when: Sequence[Column]) -> list[Column]:
    is_whole = not when
    bridge = [money("in_ledger", minor=3), money("unposted", minor=3)]
    return [
        *when,
        Column("holding"),
        money("opening", totalled=is_whole, minor=1),
        *(money(kind, minor=3) for kind in dict.fromkeys(_kinds().values())),
        money("increases", minor=2),
        money("decreases", minor=2),
        money("expected", totalled=is_whole),
        money("counted", totalled=False),
        money("over_short"),
        money("closing", totalled=is_whole, minor=3),
        *(bridge if is_whole else (Column(role, minor=2) for role in _SIGNERS)),
    ]


def _parts(
    holdings: Sequence[Holding], per: str
) -> Iterator[tuple[tuple[Value, ...], list[Holding]]]:
    def when(holding: Holding) -> tuple[Value, ...]:
        return (holding.shift.day, holding.shift.name) if per == "shift" else (holding.shift.day,)

    for key, group in groupby(holdings, when):
        part = list(group)
        if any(holding.is_due or holding.moves for holding in part):
            yield key, part


def _rows(opening: Mapping[str, int], holdings: Sequence[Holding]) -> Iterator[Sequence[Value]]:
    """`counted` is the last count, if nothing has moved since. Over/short is every count's."""
    for name, account in HOLDINGS.items():
        own = [holding for holding in holdings if holding.name == name]
        kinds = dict.fromkeys(_kinds().values(), 0)
        for holding in own:
            for flow, cents in holding.moves.items():
                kinds[_kinds()[flow]] += cents
        start = own[0].opening if own else opening[account]
        increases = sum(cents for cents in kinds.values() if cents > 0)
        decreases = -sum(cents for cents in kinds.values() if cents < 0)
        expected = start + increases - decreases
        closing = own[-1].closing if own else start
        counted = next(
            (one.counted for one in reversed(own) if one.is_due or one.closing != one.opening), None
        )
        over_short = closing - expected if any(one.counted is not None for one in own) else None
        yield (
            name,
            start,
            *kinds.values(),
            increases,
            decreases,
            expected,
            counted,
            over_short,
            closing,
        )


def _by_line(report: Report) -> Report:
    """The same figures with a column for each holding, as a cage's own sheet has them."""
    lines = {column.name: [row[column.name] for row in report] for column in report.columns[1:]}
    hidden = [
        "increases",
        "decreases",
        *(kind for kind in _kinds().values() if not any(lines[kind])),
    ]
    hidden += ["closing"] if lines["closing"] == lines["counted"] else []
    hidden += [] if any(lines["unposted"]) else ["in_ledger", "unposted"]
    columns = [
        Column("line"),
        *(money(name, totalled=False) for name in HOLDINGS),
        money("total", totalled=False, minor=1),
    ]
    rows = [
        (
            _LINES.get(name, name.replace("_", " ")),
            *values,
            None if None in values else _sum(values),
        )
        for name, values in lines.items()
        if name not in hidden
    ]
    return tabulate(report.title, columns, rows)


def _sum(amounts: Sequence[Value]) -> Decimal:
    return sum((amount for amount in amounts if isinstance(amount, Decimal)), dollars(0))


def _notes(books: Books, period: Period, holdings: Sequence[Holding]) -> Iterator[str]:
    uncounted = list(
        dict.fromkeys(one.shift for one in holdings if one.is_due and one.counted is None)
    )
    if uncounted:
        more = f" and {len(uncounted) - 1} more" if uncounted[1:] else ""
        yield f"Not wholly counted: {uncounted[0]}{more}."
    for breach in breaches(books, period):
        if breach.kind == OVERPAID:
            yield f"On {breach.move.day}, {breach.detail}, so a true count of markers looks over."
