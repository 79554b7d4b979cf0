"""Each holding of each cage, rolled forward through a period."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from itertools import groupby
from typing import Annotated

from domain.accounting.flows import FLOWS
from domain.accounting.holdings import HOLDINGS, holdings_of
from domain.calendar import Period
from domain.house.cages import Cage
from domain.house.shifts import Shift
from domain.problems import one_of, refusal
from domain.rules.cage import ABSORBED, DROP, FEES, LATE, Held, Holding
from domain.rules.credit import OVERPAID
from domain.steps import parameter, words
from projections.books import Books
from projections.facts.counts.cages import held_before, holdings_in, holdings_in_brief
from projections.facts.credit import breaches_ever
from projections.models.days import closes_in
from projections.models.queries.cages import late_counts_since
from projections.models.signers import SignerRow, signers_by
from projections.models.totals import up_to
from projections.report import Column, Option, Report, Value, money, tabulate
from projections.reports.accounts.ledger_totals import ledger_totals

_Row = dict[str, Value]
_PER = ("day", "shift")
_DAY = Column("day", "day")
_SIGNERS = ("counted_by", "verified_by")
_SHEET_COLUMNS = (
    Column("cage"),
    Column("line"),
    *(money(name, totalled=False) for name in HOLDINGS),
    money("total", totalled=False, minor=1),
)
_LINES = {
    "buy_ins": "buy-ins",
    "cash_outs": "cash-outs",
    "write_offs": "write-offs",
    "paid_outs": "paid-outs",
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
    cage: Annotated[str | None, Option("Only this cage.", "NAME")] = None,
    sheet: Annotated[bool, Option("A row for each kind of slip, as on a cage's sheet.")] = False,
) -> Report:
    """Roll each cage's cash, chips, checks and markers forward.

    Drop and fees arrive as counted, at the end of their gaming day. Closing is in_ledger, the
    trial balance's figure, plus unposted: the open days' drop, fees and over/short.
    """
    if per and sheet:
        remedy = words("Give ", parameter("per"), " or ", parameter("sheet"), ".")
        raise refusal("a sheet covers the whole period", remedy)
    per = per and one_of(per, _PER)
    cages = books.house.cages
    chosen = [one for one in cages.values() if cage is None or one == books.house.cage(cage)]
    rows: list[_Row] = []
    notes = [] if cages else ["The house file has no [cage], so the cage is not counted."]
    for one in chosen:
        if period.last < one.first_day:
            notes.append(f"{one.called[0].upper()}{one.called[1:]} opens on {one.first_day}.")
            continue
        span = Period(max(period.first, one.first_day), period.last)
        opening = held_before(books, one, span.first)
        holdings, not_counted = holdings_in_brief(books, one, span, opening)
        notes += _notes(books, one, span, not_counted)
        notes += _overpayments(books, one, period)
        if per:
            rows += _by_part(books, one, span, list(holdings_in(books, one, span, opening)), per)
        else:
            rows += _rows(one, opening, holdings)
    if per:
        rows.sort(key=lambda row: str(row["day"]))
    else:
        notes += _bridge_to_the_ledger(books, period, rows)
    if sheet:
        return tabulate(f"Cage sheet, {period}", _SHEET_COLUMNS, _sheet(rows), notes)
    if rows and not per:
        notes.append(words("For a line for each kind of slip, add ", parameter("sheet"), "."))
    columns = _columns({None: [], "day": [_DAY], "shift": [_DAY, Column("shift")]}[per])
    values = ([row[column.name] for column in columns] for row in rows)
    return tabulate(f"Cage, {period}", columns, values, notes)


def _columns(when: Sequence[Column]) -> list[Column]:
    is_whole = not when
    bridge = [money("in_ledger", minor=3), money("unposted", minor=3)]
    return [
        *when,
        Column("cage"),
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


def _by_part(
    books: Books, cage: Cage, period: Period, holdings: Sequence[Holding], per: str
) -> Iterator[_Row]:
    """The rows of each day or shift. A closed day's leave out who signed a count that came late."""
    closes = closes_in(books.db, Period(period.first)).values()

    def signed_for(row: SignerRow) -> tuple[Value, ...] | None:
        close = next((close for close in closes if close.day >= row.day), None)
        if row.table_name != cage.name or (close and close.position < row.position):
            return None
        return row.day, row.label if per == "shift" else None

    def when(holding: Holding) -> tuple[Value, ...]:
        return holding.shift.day, holding.shift.name if per == "shift" else None

    signers = signers_by(books.db, period, signed_for)
    for (day, shift), group in groupby(holdings, when):
        part = list(group)
        if any(holding.is_due or holding.moves for holding in part):
            for row in _rows(cage, {}, part):
                yield {"day": day, "shift": shift, **row, **signers[day, shift]}


def _rows(cage: Cage, opening: Held, holdings: Sequence[Holding]) -> Iterator[_Row]:
    """`counted` is the last count, if nothing has moved since. Over/short is every count's."""
    for name in holdings_of(cage.name):
        own = [holding for holding in holdings if holding.name == name]
        kinds = dict.fromkeys(_kinds().values(), 0)
        for holding in own:
            for flow, cents in holding.moves.items():
                kinds[_kinds()[flow]] += cents
        start = own[0].opening if own else opening[name]
        expected, closing = start + sum(kinds.values()), own[-1].closing if own else start
        latest_first = (one for one in reversed(own) if one.is_due or one.closing != one.opening)
        was_counted = any(one.counted is not None for one in own)
        yield {
            "cage": cage.name,
            "holding": name,
            "opening": start,
            **kinds,
            "increases": sum(cents for cents in kinds.values() if cents > 0),
            "decreases": -sum(cents for cents in kinds.values() if cents < 0),
            "expected": expected,
            "counted": next((one.counted for one in latest_first), None),
            "over_short": closing - expected if was_counted else None,
            "closing": closing,
        }


def _bridge_to_the_ledger(books: Books, period: Period, rows: Sequence[_Row]) -> list[str]:
    """Adds the trial balance's figure to each row. Returns a note if the two differ."""
    in_ledger = Counter[str]()
    for total in ledger_totals(books, up_to(period.last)) if rows else ():
        in_ledger[total.account] += total.cents
    for row in rows:
        row["in_ledger"] = cents = in_ledger[holdings_of(str(row["cage"]))[str(row["holding"])]]
        row["unposted"] = int(row["closing"] or 0) - cents
    note = "The ledger takes in a day's drop, fees and over/short when the day is closed."
    return [note] if any(row["unposted"] for row in rows) else []


def _sheet(rows: Sequence[_Row]) -> Iterator[Sequence[Value]]:
    """The same figures with a column for each holding, without the lines that say nothing."""
    for cage, group in groupby(rows, lambda row: row["cage"]):
        held = {row["holding"]: row for row in group}
        lines = {name: [row[name] for row in held.values()] for name in list(held["cash"])[2:]}
        hidden = ["increases", "decreases"]
        hidden += (kind for kind in _kinds().values() if not any(lines[kind]))
        hidden += ["closing"] if lines["closing"] == lines["counted"] else []
        hidden += [] if any(lines["unposted"]) else ["in_ledger", "unposted"]
        for name, values in lines.items():
            if name not in hidden:
                total = None if None in values else sum(int(value or 0) for value in values)
                cells = (held[one][name] if one in held else None for one in HOLDINGS)
                yield cage, _LINES.get(name, name.replace("_", " ")), *cells, total


def _notes(books: Books, cage: Cage, period: Period, uncounted: Sequence[Shift]) -> Iterator[str]:
    at = "" if cage.is_main else f" at {cage.name}"
    if uncounted:
        more = f" and {len(uncounted) - 1} more" if uncounted[1:] else ""
        yield f"Not wholly counted{at}: {uncounted[0]}{more}."
    late = late_counts_since(books.db, cage.name, period.first)
    for day, posted in dict.fromkeys((row.day, row.posting_day) for row in late):
        if period.holds(day):
            yield (
                f"A count{at} for {day} came after that day had closed."
                f" Any difference is a prior-period item on {posted}."
            )


def _overpayments(books: Books, cage: Cage, period: Period) -> Iterator[str]:
    for breach in breaches_ever(books, period) if cage.is_main else ():
        if breach.kind == OVERPAID and breach.posting_day >= cage.first_day:
            yield f"On {breach.day}, {breach.detail}, so a true count of markers looks over."
