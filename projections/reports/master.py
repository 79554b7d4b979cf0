"""The master game report: each table's day by its counts, beside its day by the hands."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence

from domain.accounts import split_account
from domain.calendar import Period
from domain.flows import figure_fed
from domain.money import percent
from projections.books import Books
from projections.checks import Check, day_checks
from projections.models.days import active_days, closes_in, first_open_day
from projections.report import Column, Report, Value, money, tabulate
from projections.reports.daily import Total, totals_by_day

_COLUMNS = (
    *(Column("day", "day"), Column("table"), money("opener", totalled=False)),
    *(money("fills"), money("credits"), money("closer", totalled=False), money("drop")),
    *(money("counted_win"), money("win"), money("over_short"), money("fees")),
    *(Column("hold", "percent"), Column("status"), Column("approved_by")),
    *(Column("closed_by", minor=True), money("adjustments", minor=True)),
    *(money("buy_ins", minor=True), money("prior_revenue", minor=True)),
    money("prior_over_short", minor=True),
)


def master_report(books: Books, period: Period) -> Report:
    """Show each table's day: counts, win and who signed.

    Counted win is closer + credits + drop - opener - fills, and win is what the hands say.
    """
    report = tabulate("", _COLUMNS, _rows(books, period))
    notes = []
    if any(row["adjustments"] for row in report):
        notes.append("Counted win leaves out the chips that adjustments moved.")
    if any(row["prior_revenue"] or row["prior_over_short"] for row in report):
        totals = report.totals
        notes.append(
            f"Prior-period items are kept apart: {totals['prior_revenue']:,} of revenue"
            f" and {totals['prior_over_short']:,} of over/short."
        )
    return Report(f"Master game report, {period}", _COLUMNS, report.rows, notes)


def _rows(books: Books, period: Period) -> Iterator[Sequence[Value]]:
    totals = dict(totals_by_day(books.db, period))
    closes, first_open = closes_in(books.db, period), first_open_day(books.db)
    for day in active_days(books.db, period):
        own, prior = (_figures(it for it in totals.get(day, ()) if it.late == n) for n in (0, 1))
        checks = defaultdict(list)
        for check in day_checks(books, day):
            checks[check.table].append(check)
        close = closes.get(day)
        status = "closed" if day < first_open else "open"
        for name in (table.name for table in books.house.tables.values()):
            figures, late = own[name], prior[name]
            if checks[name] or any(late.values()):
                yield (
                    *(day, name, *_counts_and_win(checks[name], figures), status),
                    *((close.approved_by, close.recorded_by) if close else (None, None)),
                    *(figures["adjustments"], figures["drop"]),
                    *(late["win"] + late["fees"], late["over_short"]),
                )


def _figures(totals: Iterable[Total]) -> dict[str, Counter[str]]:
    by_table: dict[str, Counter[str]] = defaultdict(Counter)
    for account, flow, _, cents in totals:
        place, table = split_account(account)
        is_shown = place != "jackpot" and (place != "over-short" or flow == "absorbed")
        if is_shown and (figure := figure_fed(flow, place)):
            by_table[table][figure.name] += figure.sign * cents
    return by_table


def _counts_and_win(checks: Sequence[Check], figures: Counter[str]) -> Sequence[Value]:
    counted = {check.name: check.counted for check in checks}
    opener, closer, drop = (counted.get(name) for name in ("opener", "tray", "drop"))
    fills, credited, win, fees = (figures[name] for name in ("fills", "credits", "win", "fees"))
    counted_win = None
    if opener is not None and closer is not None and drop is not None:
        counted_win = closer + credited + drop - opener - fills - figures["adjustments"]
    variances = [check.variance for check in checks if check.variance is not None]
    return (
        *(opener, fills, credited, closer, drop, counted_win, win),
        *(sum(variances) if variances else None, fees, percent(win + fees, figures["drop"])),
    )
