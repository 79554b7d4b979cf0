"""The bank's statements and their lines."""

from typing import NamedTuple

from domain import events as ev
from domain.booking import Booking
from domain.calendar import Period
from domain.rules.bank.records import BankLine, Statement
from projections.models.days import CLOSES
from projections.store.database import Database
from projections.store.read_model import Changes, ReadModel, RevisedTable


class LineRow(NamedTuple):
    entry: str
    day: str  # the bank's date
    cents: int
    ref: str | None
    description: str
    status: str  # live or reversed
    position: int  # of its latest booking or reversal

    @property
    def line(self) -> BankLine:
        return BankLine(self.entry, self.day, self.cents, self.ref, self.description)


class StatementRow(NamedTuple):
    entry: str
    first_day: str
    last_day: str
    opening: int | None
    closing: int | None
    states_period: int  # 1 or 0
    status: str
    position: int

    @property
    def statement(self) -> Statement:
        days, balances = (self.first_day, self.last_day), (self.opening, self.closing)
        return Statement(self.entry, *days, *balances, bool(self.states_period))


BANK_LINES = RevisedTable("bank_lines", LineRow, ["entry"], ["day"], ["position"])
BANK_STATEMENTS = RevisedTable("bank_statements", StatementRow, ["entry"])


def _line_read(line: ev.BankLineRead, booking: Booking, changes: Changes) -> None:
    if booking.version > 1:
        changes.delete(BANK_LINES, entry=booking.entry)
    cells = line.date, line.amount, line.ref, line.description
    changes.insert(BANK_LINES, LineRow(booking.entry, *cells, "live", booking.position))


def _statement_read(read: ev.BankStatementRead, booking: Booking, changes: Changes) -> None:
    if booking.version > 1:
        changes.delete(BANK_STATEMENTS, entry=booking.entry)
    cells = read.first, read.last, read.opening, read.closing, int(read.states_period)
    changes.insert(BANK_STATEMENTS, StatementRow(booking.entry, *cells, "live", booking.position))


def _reversed(heading: ev.EntryReversed, booking: Booking, changes: Changes) -> None:
    if heading.kind in ev.BANK_KINDS:
        table = BANK_LINES if heading.kind == ev.BANK_LINE else BANK_STATEMENTS
        assignments = "status = 'reversed', position = ?"
        changes.update(table, assignments, booking.position, entry=booking.entry)


MODEL = ReadModel(
    "bank",
    version=1,
    tables=[BANK_LINES, BANK_STATEMENTS],
    folds={
        ev.BankLineRead: _line_read,
        ev.BankStatementRead: _statement_read,
        ev.EntryReversed: _reversed,
    },
)


def has_statements(db: Database) -> bool:
    statement = "SELECT 1 FROM bank_statements WHERE status = 'live' LIMIT 1"
    return db.over(BANK_STATEMENTS).value(statement) is not None


def all_statements(db: Database) -> list[StatementRow]:
    """Every statement, including reversed ones, in the order of booking."""
    return BANK_STATEMENTS.select(db, "1 = 1 ORDER BY position")


def lines_in(db: Database, period: Period) -> list[LineRow]:
    """The period's bank lines, including reversed ones."""
    return BANK_LINES.select(db, "day BETWEEN ? AND ?", period.first, period.last)


def days_of_lines_after(db: Database, position: int) -> set[str]:
    """The dates of the lines that were booked or reversed after a position in the log."""
    statement = "SELECT DISTINCT day FROM bank_lines WHERE position > ?"
    return {day for (day,) in db.over(BANK_LINES).rows(statement, position)}


def last_close_position(db: Database) -> int:
    """The position of the latest close, or 0 if no day is closed."""
    return db.over(CLOSES).value("SELECT position FROM closes ORDER BY day DESC LIMIT 1") or 0
