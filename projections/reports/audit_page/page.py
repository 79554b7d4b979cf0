"""The whole audit page, drawn from one view of the books."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import datetime
from decimal import Decimal
from typing import NamedTuple

from domain.accounts import places
from domain.calendar import BEGINNING, FOREVER, Period
from domain.casino import Casino
from domain.money import dollars
from projections.books import Books
from projections.models.days import active_days, closes_in
from projections.models.house import tables_in
from projections.models.totals import Flows, up_to
from projections.report import Column, Report, tabulate
from projections.reports import balances
from projections.reports.audit_page.counts import Counts, draw_counts
from projections.reports.audit_page.findings import Findings, draw_findings
from projections.reports.audit_page.jackpots import JackpotHistory, draw_jackpots
from projections.reports.audit_page.takings import Revenue, draw_revenue
from projections.reports.dealers import review_dealers
from projections.reports.master import master_report
from projections.reports.revenue import hold_alerts
from projections.reports.trial_balance import trial_balance
from projections.status import status_report
from projections.status.item import Survey

MOST_DAYS_LISTED = 31  # in the master game report and the sign-offs


class Source(NamedTuple):
    """The log as far as the page takes it in."""

    position: int
    root: str  # in hex
    recorded_at: str | None  # of its last booking, in local time
    later_events: int  # that --as-of leaves out


class Balance(NamedTuple):
    debits: Decimal
    credits: Decimal
    in_pots: Decimal  # every pot is empty between hands

    @property
    def holds(self) -> bool:
        return self.debits == self.credits and not self.in_pots


@dataclass(frozen=True, slots=True)
class AuditPage:
    """It holds no clock time. Only a day's ending with nothing booked can change it."""

    casino: Casino
    period: Period  # an open end is narrowed to the days that have anything
    source: Source
    balance: Balance
    trial_balance: Report
    counts: Counts
    revenue: Revenue
    hold_alerts: Report
    jackpots: Report
    jackpot_histories: Sequence[JackpotHistory]
    jackpots_paid: Report
    master: Report
    dealers: Report
    flagged_pairs: Report
    findings: Findings
    closes: Report
    status: Report  # all that needs a person

    @property
    def needs_person(self) -> bool:
        return bool(self.status.rows) or not self.balance.holds


def draw_page(books: Books, period: Period, root: str, later_events: int, today: str) -> AuditPage:
    """`root` is the log's, at the position of the books."""
    days, tables = active_days(books.db, period), tables_in(books.house, period)
    trial, review = trial_balance(books, period), review_dealers(books, period)
    histories, jackpots_paid = draw_jackpots(books, period, tables)
    return AuditPage(
        casino=books.house.casino,
        period=_narrowed(period, days),
        source=_source(books, root, later_events),
        balance=_balance(books, period, trial),
        trial_balance=trial,
        counts=draw_counts(books, period, days),
        revenue=draw_revenue(books, period, tables, days),
        hold_alerts=hold_alerts(books, period),
        jackpots=balances.jackpots(books, period),
        jackpot_histories=histories,
        jackpots_paid=jackpots_paid,
        master=_master(books, period, days),
        dealers=review.by_dealer,
        flagged_pairs=_only_flagged(review.by_pair),
        findings=draw_findings(books, period),
        closes=_closes(books, period),
        status=status_report(Survey(books, period, today)),
    )


def _narrowed(period: Period, days: Sequence[str]) -> Period:
    if not days:
        return period
    first = days[0] if period.first == BEGINNING else period.first
    return Period(first, days[-1] if period.last == FOREVER else period.last)


def _source(books: Books, root: str, later_events: int) -> Source:
    last = books.db.value("SELECT recorded_at FROM bookings ORDER BY position DESC LIMIT 1")
    return Source(books.position, root, _local(books, last) if last else None, later_events)


def _local(books: Books, time: str) -> str:
    return books.house.casino.calendar.local_text(datetime.fromisoformat(time))


def _balance(books: Books, period: Period, trial: Report) -> Balance:
    standing, totals = Flows(books.db, up_to(period.last)), trial.totals
    pots = (standing.into(places(table.name).pot) for table in books.house.tables.values())
    in_pots = dollars(sum(map(abs, pots)))
    return Balance(Decimal(totals["debit"]), Decimal(totals["credit"]), in_pots)


def _master(books: Books, period: Period, days: Sequence[str]) -> Report:
    if len(days) <= MOST_DAYS_LISTED:
        return master_report(books, period)
    report = master_report(books, Period(days[-MOST_DAYS_LISTED], period.last))
    note = (
        f"Shortened to the last {MOST_DAYS_LISTED} of {len(days):,} gaming days, which its"
        " totals cover. `pitledger report master` has them all."
    )
    return replace(report, notes=[note, *report.notes])


def _only_flagged(pairs: Report) -> Report:
    """The page goes to outsiders, so it casts no doubt on a player whom chance explains."""
    return replace(pairs, rows=[row for row in pairs if row["flagged"]], notes=())


def _closes(books: Books, period: Period) -> Report:
    closes = list(closes_in(books.db, period).values())
    columns = (
        Column("day", "day"),
        Column("closed_by"),
        Column("approved_by"),
        Column("recorded", "time"),
        Column("reason"),
        Column("log_position", "count"),
    )
    rows = (
        (
            close.day,
            close.recorded_by,
            close.approved_by,
            _local(books, close.recorded_at),
            close.reason,
            close.position,
        )
        for close in closes[-MOST_DAYS_LISTED:]
    )
    note = (
        f"Shortened to the last {MOST_DAYS_LISTED} of {len(closes):,}."
        " `pitledger days` has them all."
    )
    return tabulate("Sign-offs", columns, rows, [note] if len(closes) > MOST_DAYS_LISTED else [])
