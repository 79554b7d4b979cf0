"""The whole audit page, drawn from one view of the books."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import datetime
from decimal import Decimal
from itertools import groupby
from operator import itemgetter
from typing import NamedTuple

from domain.accounting.accounts import places
from domain.calendar import BEGINNING, FOREVER, Period
from domain.house.casino import Casino
from domain.money import dollars
from domain.rules.status.kinds import counted_kinds
from domain.rules.status.verdict import BooksVerdict, verdict_on
from domain.steps import step, words
from projections.books import Books
from projections.facts.revenue.earnings import PeriodEarnings
from projections.facts.review.authors import Authors
from projections.models.days import active_days, closes_in
from projections.models.house import tables_in
from projections.models.queries.moments import time_of
from projections.models.totals import Flows, up_to
from projections.report import Column, Report, Value, tabulate
from projections.reports.accounts.jackpots import jackpot_balances, tables_parts
from projections.reports.accounts.trial_balance import trial_balance
from projections.reports.audit_page.confidential import requests_for_outsiders, status_for_outsiders
from projections.reports.audit_page.corrections import ExceptionsSection, draw_exceptions
from projections.reports.audit_page.counts import CountsSection, draw_counts
from projections.reports.audit_page.findings import FindingsSection, draw_findings
from projections.reports.audit_page.jackpots import JackpotHistory, draw_jackpots
from projections.reports.audit_page.lists import shortened
from projections.reports.audit_page.revenue import Revenue, draw_revenue
from projections.reports.cage.holdings import cage_report
from projections.reports.cage.markers import markers_report
from projections.reports.cage.owed import front_money_report, tournaments_report
from projections.reports.days.status import status_report
from projections.reports.dealers.dealers import review_dealers
from projections.reports.review.requests import requests_report
from projections.reports.takings.hold import hold_alerts
from projections.reports.takings.master import master_report
from projections.reports.takings.tax import tax_report
from projections.status.survey import Survey

MOST_DAYS_LISTED = 31  # in the master game report and the sign-offs
MOST_MARKERS_LISTED = 40


class LogSource(NamedTuple):
    """The log as far as the page takes it in."""

    position: int
    root: str  # in hex
    recorded_at: str | None  # of its last booking, in local time
    later_events: int  # those that a view of an earlier moment leaves out


class DoubleEntry(NamedTuple):
    debits: Decimal
    credits: Decimal
    in_pots: Decimal  # every pot is empty between hands

    @property
    def holds(self) -> bool:
        return self.debits == self.credits and not self.in_pots


@dataclass(frozen=True, slots=True)
class AuditPage:
    """Every figure on the page. It holds no clock time, so the same books give the same page."""

    casino: Casino
    period: Period
    active: Period | None  # where the period has an open end, the days that have anything
    source: LogSource
    balance: DoubleEntry
    trial_balance: Report
    counts: CountsSection
    revenue: Revenue
    has_counted_tables: bool  # whether any has gone without a hand log
    tax: Report | None  # of a whole month
    cage: Report
    cage_sheet: Report
    markers: Report
    front_money: Report
    tournaments: Report
    exceptions: ExceptionsSection
    hold_alerts: Report
    jackpots: Report
    jackpot_parts: Report
    jackpot_histories: Sequence[JackpotHistory]
    jackpots_paid: Report
    master: Report
    counted_by: Report
    dealers: Report
    findings: FindingsSection
    closes: Report
    requests: Report
    status: Report  # all that needs a person, but for what is confidential
    has_confidential: bool

    @property
    def status_kinds(self) -> list[tuple[str, Mapping[str, Value]]]:
        """Each thing that needs a person, as the verdict counts them, with its row of status."""
        return [
            (kind, row)
            for row in self.status
            for kind in counted_kinds([(str(row["kind"]), str(row["id"]))])
        ]

    @property
    def verdict(self) -> BooksVerdict:
        shown = verdict_on(kind for kind, _ in self.status_kinds)
        return shown._replace(has_confidential=self.has_confidential)

    @property
    def needs_person(self) -> bool:
        return self.verdict.needs_person or not self.balance.holds

    @property
    def in_cages(self) -> dict[Value, Decimal | int]:
        """Each holding at the period's end, in all the cages together."""
        names = dict.fromkeys(row["holding"] for row in self.cage)
        return {
            name: replace(
                self.cage, rows=[row for row in self.cage if row["holding"] == name]
            ).totals["closing"]
            for name in names
        }

    @property
    def to_answer(self) -> Report:
        """The status without its findings, which have a list of their own."""
        rows = [row for row in self.status if row["kind"] != "finding"]
        return shortened(replace(self.status, rows=rows, notes=()), step("status"))


def draw_page(books: Books, period: Period, root: str, later_events: int, today: str) -> AuditPage:
    """`root` is the log's, at the position of the books."""
    earned, tables = PeriodEarnings(books, period), tables_in(books.house, period)
    days = sorted({*active_days(books.db, period), *(late.posting_day for late in earned.prior)})
    trial = trial_balance(books, period)
    histories, jackpots_paid = draw_jackpots(books, period, tables)
    exceptions, master = draw_exceptions(books, period), _master(books, period, days)
    survey, is_open_ended = (
        Survey(books, period, today),
        period.first == BEGINNING or period.last == FOREVER,
    )
    is_month = bool(days) and period == Period.of(month=days[0][:7])
    cage = cage_report(books, period)
    status, requests = status_report(survey), requests_report(books, period, decided_too=True)
    public_status = status_for_outsiders(status, requests)
    return AuditPage(
        casino=books.house.casino,
        period=period,
        active=Period(days[0], days[-1]) if days and is_open_ended else None,
        source=_source(books, root, later_events),
        balance=_balance(books, period, trial),
        trial_balance=trial,
        counts=draw_counts(survey, tables, days),
        revenue=draw_revenue(earned, tables, days),
        has_counted_tables=any(table.is_ever_unlogged and table.is_banked for table in tables),
        tax=tax_report(books, period) if is_month else None,
        cage=cage,
        cage_sheet=cage_report(books, period, sheet=True) if cage else cage,
        markers=_by_player_if_many(markers_report(books, period)),
        front_money=front_money_report(books, period),
        tournaments=tournaments_report(books, period),
        exceptions=exceptions,
        hold_alerts=hold_alerts(books, period),
        jackpots=replace(jackpot_balances(books, period), notes=()),  # the parts have a table
        jackpot_parts=tables_parts(books, period),
        jackpot_histories=histories,
        jackpots_paid=jackpots_paid,
        master=master,
        counted_by=_counted_by(master),
        dealers=review_dealers(books, period, tests_pairs=False).for_outsiders,
        findings=draw_findings(books, period),
        closes=_closes(books, period),
        requests=_requests(requests_for_outsiders(requests)),
        status=public_status,
        has_confidential=len(public_status) < len(status),
    )


def _source(books: Books, root: str, later_events: int) -> LogSource:
    last = time_of(books.db, books.position)
    return LogSource(books.position, root, _local(books, last) if last else None, later_events)


def _local(books: Books, time: str) -> str:
    return books.house.casino.calendar.local_text(datetime.fromisoformat(time))


def _balance(books: Books, period: Period, trial: Report) -> DoubleEntry:
    standing, totals = Flows(books.db, up_to(period.last)), trial.totals
    pots = (standing.into(places(table.name).pot) for table in books.house.tables.values())
    in_pots = dollars(sum(map(abs, pots)))
    return DoubleEntry(Decimal(totals["debit"]), Decimal(totals["credit"]), in_pots)


def _master(books: Books, period: Period, days: Sequence[str]) -> Report:
    if len(days) <= MOST_DAYS_LISTED:
        return master_report(books, period, per="shift" if len(days) == 1 else "day")
    report = master_report(books, Period(days[-MOST_DAYS_LISTED], period.last))
    cut = f"Shortened to the last {MOST_DAYS_LISTED} of {len(days):,} gaming days,"
    note = words(cut, " and so are its totals. ", step("report master"), " has them all.")
    return replace(report, notes=[note, *report.notes])


def _counted_by(master: Report) -> Report:
    pairs = Counter((row["counted_by"], row["verified_by"]) for row in master)
    columns = (Column("counted_by"), Column("verified_by"), Column("rows", "count"))
    rows = ((*pair, count) for pair, count in pairs.most_common() if any(pair))
    return shortened(tabulate("Who counted", columns, rows), step("report master"))


def _by_player_if_many(markers: Report) -> Report:
    """The list is never cut short, because its total is what the house is owed."""
    if len(markers) <= MOST_MARKERS_LISTED:
        return markers
    players = (
        replace(markers, rows=list(own)) for _, own in groupby(markers, itemgetter("player"))
    )
    rows = [{**own.rows[0], **own.totals, "ref": None, "markers": len(own)} for own in players]
    note = words(
        "Shortened to one row a player, dated by the oldest marker. ",
        step("report markers"),
        " has them all.",
    )
    columns = [*markers.columns, Column("markers", "count", totalled=True)]
    return replace(markers, columns=columns, rows=rows, notes=[note, *markers.notes])


def _requests(report: Report) -> Report:
    return shortened(replace(report, notes=()), step("requests", decided_too=True))


def _closes(books: Books, period: Period) -> Report:
    columns = [
        Column("day", "day"),
        *map(Column, ("closed_by", "login", "approved_by", "approval")),
    ]
    authors = Authors(books.db)
    columns += Column("recorded", "time"), Column("reason"), Column("log_position", "count")
    rows = (
        (
            day,
            *authors.of_close(close),
            _local(books, close.recorded_at),
            close.reason,
            close.position,
        )
        for day, close in closes_in(books.db, period).items()
    )
    return shortened(tabulate("Sign-offs", columns, rows), step("days"), MOST_DAYS_LISTED)
