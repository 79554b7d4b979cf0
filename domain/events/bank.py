"""What the bank says. A statement moves no money: it is evidence to hold the books against.

The dates here are the bank's. The heading's day is the same, or else the first open gaming day.
"""

from domain.events.base import MovesNothing
from domain.money import Cents

BANK_LINE, BANK_STATEMENT = "bank-line", "bank-statement"  # the kinds of entry
BANK_KINDS = (BANK_LINE, BANK_STATEMENT)


class BankLineRead(MovesNothing, topic="BankLineRead/1"):
    """One line of a bank statement. Money that left the bank has a negative amount."""

    date: str
    amount: Cents
    description: str = ""
    ref: str | None = None


class BankStatementRead(MovesNothing, topic="BankStatementRead/1"):
    """The days that a statement covers, and the balance before and after them if it gave one."""

    first: str
    last: str
    opening: Cents | None = None
    closing: Cents | None = None
    states_period: bool = False  # if not, `first` and `last` are only the dates of its lines
