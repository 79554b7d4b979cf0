"""`retire`: take a table out of use."""

from domain.accounting.accounts import places
from domain.calendar import Period
from domain.rules.corrections.retiring import RetirementFacts, decide_retirement
from domain.signoff import Signoff
from ledger.commands.writing.writer import Writer
from projections.models.register import floor_kinds, last_day_at
from projections.models.totals import account_change


def retire(writer: Writer, name: str, signoff: Signoff) -> tuple[str, str | None]:
    db, table = writer.db, writer.house.table(name)
    at = places(table.name)
    facts = RetirementFacts(
        table,
        {account: account_change(db, account, Period()) for account in (at.tray, at.jackpot)},
        last_day_at(db, table.name, (*floor_kinds(), "adjustment")),
        writer.journal.first_open_day,
        writer.today,
    )
    return writer.book(decide_retirement(facts), signoff)
