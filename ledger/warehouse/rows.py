"""The rows of each data set. The figures come from the code that draws one casino's reports."""

from collections import Counter, defaultdict, deque
from collections.abc import Iterable, Iterator

from domain.accounting.general_ledger import debits
from domain.booking import Booking
from domain.calendar import BEGINNING, Period
from domain.rules.revenue.gross_revenue import Earnings, added
from domain.rules.status.rows import days_of_id
from ledger.formats.command_line import typed_report
from ledger.log.log import StoredRow, whole_bookings_in
from ledger.warehouse import schema
from ledger.warehouse.schema import Day, WarehouseRow
from projections.books import Books
from projections.facts.revenue.earnings import PeriodEarnings
from projections.models.patrons import people_by_alias
from projections.models.queries.daily_totals import before, last_day_of
from projections.models.queries.recent import late_postings_from
from projections.models.totals import Flows
from projections.reports.accounts.jackpots import FUND_FIGURES, fund_balance
from projections.reports.accounts.ledger_totals import ledger_totals
from projections.reports.days.status import status_report
from projections.status import status_rows
from projections.status.survey import Survey

Batch = tuple[str, str, list[WarehouseRow]]  # a data set, a month or "", and rows for them
_BATCH_EVENTS = 10_000


def log_rows(name: str, pages: Iterable[list[StoredRow]], after: int) -> Iterator[Batch]:
    """Events and postings, under the month in which each booking was posted."""
    stored: deque[StoredRow] = deque()

    def kept() -> Iterator[list[StoredRow]]:
        for page in pages:
            stored.extend(page)
            yield page

    batches: dict[tuple[str, str], list[WarehouseRow]] = defaultdict(list)
    for booking in whole_bookings_in(kept(), after):
        day = Day(booking.heading.posting_day)
        events = batches["events", day[:7]]
        for _ in range(booking.heading.size):
            position, entry, version, topic, state, _hash = stored.popleft()
            events.append(
                schema.EventRecord(
                    name, position, entry, version, topic, state.decode(), booking.position, day
                )
            )
        batches["postings", day[:7]] += _postings(name, booking)
        if booking.position - after >= _BATCH_EVENTS:
            yield from ((*where, rows) for where, rows in batches.items())
            batches, after = defaultdict(list), booking.position
    yield from ((*where, rows) for where, rows in batches.items())


def _postings(name: str, booking: Booking) -> Iterator[WarehouseRow]:
    """A transfer has a row for each of its two accounts."""
    heading = booking.heading
    days = Day(heading.day), Day(heading.posting_day)
    about = name, booking.position, booking.entry, heading.kind, heading.table, *days
    for move in booking.transfers:
        yield schema.PostingRecord(*about, move.flow, move.source, move.target, -move.cents)
        yield schema.PostingRecord(*about, move.flow, move.target, move.source, move.cents)


def day_rows(name: str, books: Books, day: Day) -> Iterator[Batch]:
    """One posting day's figures, which add up to those of any period."""
    period = before(Period()) if day == BEGINNING else Period(day, day)
    if day != BEGINNING:
        yield "revenue", day[:7], list(_revenue(name, books, day))
    net: Counter[tuple[str, str]] = Counter()
    for place, flow, _, cents in ledger_totals(books, period):
        for account, sub_account, debit in debits(place, flow, cents):
            net[account, sub_account] += debit
    lines = (schema.GeneralLedgerRecord(name, day, *key, net[key]) for key in sorted(net))
    yield "general_ledger", day[:7], [line for line in lines if line.cents]
    yield "jackpots", day[:7], list(_jackpots(name, books, day, Flows(books.db, period)))


def _revenue(name: str, books: Books, day: Day) -> Iterator[WarehouseRow]:
    by_table: dict[str, list[Earnings]] = defaultdict(list)
    for part in PeriodEarnings(books, Period(day, day)).parts:
        by_table[part.table.name].append(part.earnings)
    for table, parts in by_table.items():
        yield schema.RevenueRecord(name, day, table, *added(parts))


def _jackpots(name: str, books: Books, day: Day, flows: Flows) -> Iterator[WarehouseRow]:
    for fund in books.house.all_funds():
        amounts = [*fund_balance(flows, fund), *fund_balance(flows, fund, "opening")]
        amounts += (flows.figure(fund.name, figure) for figure in FUND_FIGURES)
        if any(amounts):
            yield schema.JackpotRecord(name, day, fund.name, *amounts)


def present_rows(name: str, books: Books, today: str) -> Iterator[Batch]:
    """The tables, the funds, who is merged with whom, and what needs a person today."""
    house, last_day = books.house, Day(last_day_of(books.db, Period()) or BEGINNING)
    tables: list[WarehouseRow] = [
        schema.TableRecord(name, ordinal, table.name, table.game, Day(table.opened_on), last_day)
        for ordinal, table in enumerate(house.tables.values())
    ]
    joined_on = {
        table: Day(day) for fund in house.funds.values() for table, day in fund.tables.items()
    }
    funds: list[WarehouseRow] = [
        schema.FundRecord(
            name, ordinal, fund.name, fund.is_shared, Day(fund.opened_on), joined_on.get(fund.name)
        )
        for ordinal, fund in enumerate(house.all_funds())
    ]
    merges = sorted(people_by_alias(books.as_logged).items())
    yield "gaming_tables", "", tables
    yield "funds", "", funds
    yield "merges", "", [schema.MergeRecord(name, *merge) for merge in merges]
    yield "status", "", list(_status(name, books, today))


def _status(name: str, books: Books, today: str) -> Iterator[WarehouseRow]:
    """A row is repeated for each day whose `status` lists it.

    That is usually its own day. A row about a closed day may also be listed on the day on which a
    late entry was posted, or on the first open day, so the ledger is asked about those days too.
    """
    survey = Survey(books, Period(), today)
    rows = typed_report(status_report(survey)).rows
    days = {str(row["day"]) for row in rows}
    late = late_postings_from(books.db, min(days)) if days else []
    asked_about = {each for pair in late if pair[0] in days for each in pair}
    if any(day < survey.first_open_day for day in days):
        asked_about.add(survey.first_open_day)
    listed_on: dict[str, list[Period]] = defaultdict(list)
    for day in (Period(day, day) for day in sorted(asked_about)):
        for found in status_rows(Survey(books, day, today)):
            listed_on[found.id].append(day)
    for ordinal, row in enumerate(rows):
        row_id, kind, own_day, detail, todo = (
            str(row[field]) for field in ("id", "kind", "day", "detail", "next")
        )
        table = None if row["table"] is None else str(row["table"])
        cents = None if row["amount"] is None else int(str(row["amount"]).replace(".", ""))
        run = days_of_id(row_id) if kind == "silent-table" else None
        own = [] if own_day in asked_about and listed_on[row_id] else [Period(own_day, own_day)]
        for shown in [run] if run else own + listed_on[row_id]:
            about = row_id, kind, Day(own_day), table, cents, detail, todo
            yield schema.StatusRecord(name, ordinal, *about, Day(shown.first), Day(shown.last))
