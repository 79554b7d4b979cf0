"""The master game report: each table's day by its counts, beside its day by the books."""

from collections import Counter, defaultdict
from collections.abc import Hashable, Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Annotated

from domain.accounting.accounts import split_account
from domain.calendar import Period
from domain.money import dollars
from domain.problems import one_of
from domain.rules.revenue.gross_revenue import added, counted_only, earnings_of
from domain.rules.takings import TableDay, figures_of, known_sum
from projections.books import Books
from projections.facts.counts import day_book
from projections.facts.counts.checks import checks_of, day_checks
from projections.facts.counts.day_book import DayBook
from projections.facts.counts.table_days import table_days
from projections.facts.revenue.earnings import PeriodEarnings
from projections.facts.review.authors import Authors
from projections.models.days import closes_in, first_open_day
from projections.models.queries.counts import end_of_close
from projections.models.signers import SignerRow, signers_by
from projections.report import Column, Option, Report, TableOption, Value, money, tabulate
from projections.reports.takings.notes import gross_revenue_notes
from projections.reports.takings.revenue import book_hold, counted_hold

_PER = ("day", "shift")
# Each column of prior-period items, with its name in a note.
_PRIOR = {
    "prior_gross_revenue": "gross revenue",
    "prior_revenue": "book revenue",
    "prior_over_short": "over/short",
    "prior_fills": "fills",
    "prior_credits": "credits",
    "prior_drop": "drop",
    "prior_markers": "markers",
    "prior_adjustments": "adjustments",
}
# In the order of the sum: the count sheet, what it comes to, the books, and who signed.
_COLUMNS = (
    Column("day", "day"),
    Column("table"),
    Column("shift", minor=1),
    money("opener", totalled=False, minor=2),
    money("fills", minor=1),
    money("credits", minor=1),
    money("adjustments", minor=6),
    money("closer", totalled=False, minor=2),
    money("drop", minor=7, label="cash drop"),
    money("markers", minor=6),
    money("counted_drop"),
    money("counted_win", minor=7),
    money("gross_revenue"),
    Column("counted_hold", "percent", minor=3, ratio=("gross_revenue", "counted_drop")),
    money("over_short"),
    Column("uncounted", "count", totalled=True, minor=5),
    money("stand_in", minor=5),
    money("coupons", minor=7),
    money("win", minor=4, label="book win"),
    money("fees", minor=4, label="book fees"),
    money("buy_ins", minor=8),
    Column("hold", "percent", minor=8, label="book hold"),
    *(money(name, minor=9) for name in _PRIOR),
    Column("status", minor=5),
    Column("counted_by", minor=6),
    Column("verified_by", minor=6),
    Column("closed_by", minor=7),
    Column("approved_by", minor=5),
    Column("approval", minor=5),
    Column("login", minor=7),
)
_Row = dict[str, Value]


def master_report(
    books: Books,
    period: Period,
    *,
    table: TableOption = None,
    per: Annotated[str, Option("Default: day.", choices=_PER)] = "day",
    restated: Annotated[bool, Option("Put late entries on their own gaming day.")] = False,
) -> Report:
    """Show each table's day: counts, win and who signed.

    Counted win is closer + credits + drop + markers - opener - fills, and book win is what the
    hands say. Gross revenue is a banked table's counted win, and any table's counted fees.
    """
    by_shift = one_of(per, _PER) == "shift"
    tables = [books.house.table(table)] if table else None
    earned = PeriodEarnings(books, period, tables, by_shift=by_shift)
    rows = _rows(earned, by_shift=by_shift, is_restated=restated)
    title = f"Master game report, {period}{', restated' if restated else ''}"
    values = ([row.get(column.name) for column in _COLUMNS] for row in rows)
    report = tabulate(title, _COLUMNS, values, subtotal_by="table")
    return replace(report, notes=list(_notes(report, earned, is_restated=restated)))


def _notes(report: Report, earned: PeriodEarnings, *, is_restated: bool) -> Iterator[str]:
    totals, gross = report.totals, earned.gross
    if lacking := sum(bool(row["uncounted"]) for row in report):
        yield f"A count is missing from {lacking:,} of the rows."
    if is_restated:
        yield (
            "Late slips and counts are shown on their own gaming day. As it was posted, and as it"
            f" is taxed, the period's gross revenue is {dollars(gross.total):,}."
        )
    else:
        yield from gross_revenue_notes(gross)
    if any(row["adjustments"] for row in report):
        yield "Counted win leaves out the chips that adjustments moved."
    if prior := [f"{totals[name]:,} of {what}" for name, what in _PRIOR.items() if totals[name]]:
        yield f"Prior-period items and corrections are kept apart: {', '.join(prior)}."
    if not is_restated and (totals["stand_in"] or totals["prior_gross_revenue"]):
        yield (
            f"The period's gross revenue is {dollars(gross.total):,}: {totals['gross_revenue']:,}"
            f" in that column, {totals['stand_in']:,} under stand in, and"
            f" {totals['prior_gross_revenue']:,} from prior periods."
        )


def _rows(earned: PeriodEarnings, *, by_shift: bool, is_restated: bool) -> Iterator[_Row]:
    books = earned.books
    authors = Authors(books.db)
    closes, first_open = closes_in(books.db, earned.period), first_open_day(books.db)
    prior_gross: Counter[tuple[str, str]] = Counter()
    for change in () if is_restated else earned.prior:
        prior_gross[change.posting_day, change.table] += change.gross_revenue

    for posted, posted_lines in earned.days:
        day, is_closed = posted.day, posted.day < first_open
        book = day_book.restated(books, day) if is_restated else posted
        lines = posted_lines
        if is_restated:
            lines = list(table_days(book, earned.tables, by_shift=by_shift))
        over_short: dict[tuple[str, str | None], list[int]] = defaultdict(list)
        for check in checks_of(book) if is_restated else day_checks(books, day):
            if check.counted is not None:
                over_short[check.table, check.shift if by_shift else None].append(check.over_short)
        prior = _prior(posted, is_restated=is_restated)
        signers = _signers(book, by_shift=by_shift, as_closed=is_closed and not is_restated)
        signed: _Row = {"day": day, "status": "closed" if is_closed else "open"}
        if close := closes.get(day):
            signed |= {"approved_by": close.approved_by, "closed_by": close.recorded_by}
            made = authors.of_close(close)
            signed |= {"approval": made.approval, "login": made.login}
        for table in earned.tables:
            late = prior[table.name] | {"prior_gross_revenue": prior_gross[day, table.name]}
            own = [line for line in lines if line.table is table]
            parts = [[line] for line in own] if by_shift else [own] if own else []
            for part in parts or ([[]] if any(late.values()) else []):
                key = table.name, part[0].shift.name if by_shift and part else None
                row = {**signed, "table": table.name, "shift": key[1], **signers[key]}
                row |= _figures(part, is_closed=is_closed)
                row["over_short"] = sum(over_short[key]) if over_short[key] else None
                yield row | dict.fromkeys(_PRIOR, 0) | late
                late = {}  # prior-period items go on the table's first row only


def _signers(
    book: DayBook, *, by_shift: bool, as_closed: bool
) -> Mapping[Hashable, Mapping[str, str | None]]:
    """By table and shift. `as_closed` leaves out the sheets that came after the close."""
    db = book.books.db
    closed_at = end_of_close(db, book.day) if as_closed else None

    def sheet_of(row: SignerRow) -> Hashable:
        is_late = closed_at is not None and row.position > closed_at
        return None if is_late else (row.table_name, row.label if by_shift else None)

    return signers_by(db, Period(book.day, book.day), sheet_of)


def _figures(lines: Sequence[TableDay], *, is_closed: bool) -> _Row:
    """One shift, or a day's shifts together. With no lines, the row is for late items alone."""
    earnings = added(earnings_of(line, is_closed=is_closed) for line in lines)
    row: _Row = {**earnings._asdict(), "hold": book_hold(earnings)}
    for name in ("fills", "credits", "adjustments"):
        row[name] = sum(line.booked[name] for line in lines)
    counted = counted_only(lines, is_closed=is_closed)
    row |= counted._asdict()
    if not lines:
        return row
    coupons = [line.counted["coupons"] for line in lines if "coupons" in line.counted]
    return row | {
        "opener": lines[0].counted.get("opener"),
        "closer": lines[-1].counted.get("closer"),
        "drop": known_sum(line.counted.get("drop") for line in lines),
        "counted_win": known_sum(line.counted_win for line in lines),
        "counted_hold": None if earnings.uncounted else counted_hold(earnings),
        "coupons": sum(coupons) if coupons else None,
    }


def _prior(book: DayBook, *, is_restated: bool) -> Mapping[str, _Row]:
    """By table: late items, and whatever has corrected over/short since a close."""
    moves: dict[str, list[tuple[str, str, int]]] = defaultdict(list)
    for account, flow, is_late, cents in book.totals:
        place, table = split_account(account)
        is_correction = place == "over-short" and flow not in ("over-short", "absorbed")
        if is_correction or (is_late and not is_restated):
            moves[table].append((place, flow, cents))
    prior: dict[str, _Row] = defaultdict(dict)
    for table, figures in ((table, figures_of(its_moves)) for table, its_moves in moves.items()):
        prior[table] = {
            f"prior_{name}": figures[name]
            for name in ("over_short", "fills", "credits", "drop", "markers", "adjustments")
        }
        prior[table]["prior_revenue"] = figures["win"] + figures["fees"]
    return prior
