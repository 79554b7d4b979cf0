"""What follows when a table joins a fund: its booked hands and its balance move to the fund."""

from domain import events as ev
from domain.booking import as_posted, since_last_reversal
from domain.rules.jackpots.funds import brought_on_other_days, joining_entry, moved_to_fund
from domain.signoff import Signoff
from ledger.commands.writing.writer import Writer
from projections.models.funds import play_from
from projections.models.jackpots import booked_claims
from projections.models.register import subject_of


def join_fund(writer: Writer, table: str, signoff: Signoff) -> None:
    """The writer's house already has the table in its fund. Settling then restates the awards."""
    house, journal = writer.house, writer.journal
    fund = house.fund_joined_by(table)
    assert fund is not None
    first_day = fund.tables[table]
    brought = as_posted(journal.log.history(joining_entry(table)))
    for subject, taken_back in brought_on_other_days(house, table, brought):
        journal.append(ev.EntryAmended, subject, [taken_back], signoff, purpose="joining")
    for entry in play_from(writer.db, table, first_day):
        subject, standing = (
            subject_of(writer.db, entry),
            since_last_reversal(journal.log.history(entry)),
        )
        claim = booked_claims(writer.db, house, [entry]).get(entry)
        terms = house.fund_terms(table, subject.day)
        if events := moved_to_fund(table, standing, terms, claim.settlement if claim else None):
            journal.append(ev.EntryAmended, subject, events, signoff, purpose="pooling")
