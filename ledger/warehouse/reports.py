"""The group's reports. The SQL in sql/group adds up; these give its rows one casino's columns."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from datetime import UTC, datetime, timedelta
from itertools import groupby
from typing import Any, NamedTuple

from domain.accounting.general_ledger import Account, chart_account, chart_order
from domain.calendar import BEGINNING, Period, add_days
from domain.money import percent
from domain.rules.revenue.gross_revenue import Earnings
from domain.rules.status.kinds import counted_kinds
from domain.rules.status.rows import days_of_id
from domain.rules.status.silence import silent_days
from domain.rules.status.verdict import verdict_on
from domain.steps import Blank, step, words
from ledger.formats.command_line import as_typed
from ledger.warehouse.engines import Answer
from ledger.warehouse.manifest import Manifest
from projections.report import Column, Report, tabulate
from projections.reports.accounts.jackpots import balance_columns
from projections.reports.accounts.trial_balance import TRIAL_BALANCE_COLUMNS
from projections.reports.days.status import STATUS_COLUMNS
from projections.reports.takings.revenue import BY_THE_BOOKS, BY_THE_COUNTS, SO_FAR, revenue_figures

Properties = Mapping[str, Manifest]  # by name, in the order in which they are shown
_STALE_AFTER = timedelta(hours=36)  # a night's export is then half a day late
_FRESHNESS = (Column("position", "count", minor=10), Column("exported_at", "time", minor=10))

_ADDED_OVER = {"property": ("table", "game"), "group": ("property", "table", "game", "position")}


class _Sheet(NamedTuple):
    columns: Sequence[Column]
    rows: Answer
    notes: Sequence[str] = ()


def _revenue(answer: Answer, properties: Properties, period: Period) -> _Sheet:
    for row in answer:
        row |= revenue_figures(Earnings(*(row[field] for field in Earnings._fields)))
        for span in ("month", "year"):
            drop = row[f"{span}_buy_ins"] + row[f"{span}_markers"]
            row[f"{span}_hold"] = percent(row[f"{span}_revenue"], drop)
    notes = []
    if waiting := [row["property"] for row in answer if row["gross_revenue"] is None]:
        where = ", ".join(dict.fromkeys(filter(None, waiting))) or "one property or more"
        notes.append(
            f"Gross revenue waits for a count at {where}. A total leaves out the blank rows."
        )
    places = Column("table"), Column("game", minor=6)
    return _Sheet((*places, *BY_THE_COUNTS, *BY_THE_BOOKS, *SO_FAR), answer, notes)


def _trial_balance(answer: Answer, properties: Properties, period: Period) -> _Sheet:
    """Each casino's accounts go by its own names. Totals use the names that all have in common."""
    rows = []
    for name, lines in groupby(answer, lambda line: line["property"]):
        charts = properties[name].charts if name else {BEGINNING: {}}
        names = charts[max(day for day in charts if day <= period.last)]
        sums: dict[Account, Counter[str]] = defaultdict(Counter)
        for line in lines:
            account = chart_account(line["account"], line["sub_account"], names)
            sums[account].update(opening=line["opening"], balance=line["balance"])
        for account in sorted(sums, key=chart_order):
            start, end = sums[account]["opening"], sums[account]["balance"]
            amounts = max(end, 0), max(-end, 0), start, end - start, end
            cells = zip(TRIAL_BALANCE_COLUMNS, (account.name, *amounts), strict=True)
            if start or end:
                row = {column.name: value for column, value in cells}
                rows.append({"property": name, **row, "code": account.code})
    codes = [Column("code")] if any(row["code"] for row in rows) else []
    return _Sheet((*TRIAL_BALANCE_COLUMNS, *codes), rows)


def _jackpots(answer: Answer, properties: Properties, period: Period) -> _Sheet:
    return _Sheet(balance_columns(has_shared_fund=any(row["is_shared"] for row in answer)), answer)


def _status(answer: Answer, properties: Properties, period: Period) -> _Sheet:
    rows = [_cut_to(period, row) for row in answer]
    kinds = list(counted_kinds((row["kind"], row["id"]) for row in rows))
    notes = [verdict_on(kinds).headline] if rows else []
    for name, cause in out_of_date(properties).items():
        todo = as_typed(words(step("warehouse", Blank("DIR"), property=name)))
        rows.append({"property": name, "kind": "stale-export", "detail": cause, "next": todo})
    if rows:
        notes.append("Run each command on the ledger of the property that its row names.")
    return _Sheet(STATUS_COLUMNS, rows, notes or [verdict_on([]).headline])


def _cut_to(period: Period, row: dict[str, Any]) -> dict[str, Any]:
    """A run of silent days is listed only as far as it lies in the period."""
    run = days_of_id(row["id"]) if row["kind"] == "silent-table" else None
    if run is None or run.first == run.last:
        return row
    part = next(silent_days(Period(max(run.first, period.first), min(run.last, period.last)), []))
    detail, todo = f"{part.detail}; {part.advice}", row["next"].replace(row["id"], part.id)
    return row | {"id": part.id, "day": part.day, "detail": detail, "next": todo}


GROUP_REPORTS: Mapping[str, tuple[str, Callable[[Answer, Properties, Period], _Sheet]]] = {
    "revenue": ("revenue", _revenue),
    "trial-balance": ("trial balance", _trial_balance),
    "jackpots": ("jackpots", _jackpots),
    "status": ("status", _status),
}


def group_report(
    name: str, answer: Answer, properties: Properties, period: Period, total: str
) -> Report:
    title, arrange = GROUP_REPORTS[name]
    for row in answer:
        row["table"], row["next"] = row.get("table_name"), row.get("next_step")
    sheet = arrange(answer, properties, period)
    oldest = min(each.exported_at for each in properties.values() if each.exported_at)
    for row in sheet.rows:
        own = properties.get(row["property"])  # the whole group is as fresh as its oldest export
        row["exported_at"] = own.exported_at if own else oldest
        row["position"] = own.position if own else None
    order = {name: place for place, name in enumerate(properties)}
    rows = sorted(sheet.rows, key=lambda row: order.get(row["property"], 0))
    every = (Column("property"), *sheet.columns, *_FRESHNESS)
    columns = [column for column in every if column.name not in _ADDED_OVER.get(total, ())]
    cells = ([row.get(column.name) for column in columns] for row in rows)
    notes = [*sheet.notes, *_freshness(properties)]
    subtotal_by = None if name == "status" else "property"
    return tabulate(f"Group {title}, {period}", columns, cells, notes, subtotal_by)


def out_of_date(properties: Properties) -> dict[str, str]:
    """What is the matter with each property whose export is missing or overdue."""
    causes = {}
    for name, manifest in properties.items():
        if manifest.exported_at is None:
            causes[name] = "its first export has not finished, so it is in none of the figures"
        elif datetime.now(UTC) - datetime.fromisoformat(manifest.exported_at) > _STALE_AFTER:
            since = _in_words(manifest.exported_at)
            causes[name] = f"it was last exported at {since}, and nothing later is known"
    return causes


def _freshness(properties: Properties) -> Iterator[str]:
    for name, manifest in properties.items():
        if manifest.exported_at is None:
            yield f"{name} is left out: its first export has not finished."
            continue
        first_open = manifest.first_open_day
        closed = "no day closed"
        if first_open != BEGINNING:
            closed = f"closed to {add_days(first_open, -1)}"
        exported_at = _in_words(manifest.exported_at)
        yield f"{name}: exported {exported_at}, at position {manifest.position:,}; {closed}."


def _in_words(moment: str) -> str:
    return f"{datetime.fromisoformat(moment):%Y-%m-%d %H:%M} UTC"
