"""Taking a table out of use."""

from domain import events as ev
from domain.accounting.accounts import places
from domain.calendar import BEGINNING, Period
from domain.commands import command_line
from domain.ids import entry_id, id_key
from domain.money import dollars
from domain.problems import Problem, ProblemList
from ledger.commands.writing.writer import Writer
from ledger.signoff import Signoff
from projections.models.register import Subject, floor_kinds, last_day_at
from projections.models.totals import account_change


def retire(writer: Writer, name: str, signoff: Signoff) -> tuple[str, str]:
    """The table's last day is that of its last entry. Late files up to then still book."""
    table = writer.house.table(name)
    entry = entry_id("retirement", id_key(table.name))
    if table.retired_on:
        return f"Table {table.name} is already retired.", entry
    at = places(table.name)
    problems = ProblemList()
    for account in (at.tray, at.jackpot):
        if cents := account_change(writer.db, account, Period()):
            ends = (account, "cage") if cents > 0 else ("cage", account)
            command = command_line("adjust", *ends, dollars(abs(cents)))
            remedy = f"Record where it went, such as: {command}"
            problems.extend([Problem(f"{account} still holds {dollars(cents):,}", remedy)])
    problems.refuse_if_any()
    last_day = last_day_at(writer.db, table.name, (*floor_kinds(), "adjustment")) or BEGINNING
    day = max(last_day, writer.journal.first_open_day)
    day = writer.today if day == BEGINNING else day
    subject = Subject(entry, "retirement", day, table.name)
    writer.journal.append(ev.EntryBooked, subject, [ev.TableRetired()], signoff)
    return f"Retired table {table.name}. It takes no play after {day}.", entry
