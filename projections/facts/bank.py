"""Loads both sides of the bank reconciliation, and matches them."""

from collections.abc import Set
from typing import NamedTuple

from domain import events as ev
from domain.accounting.holdings import BANK
from domain.booking import History
from domain.calendar import Period
from domain.rules.bank.matching import Matching, match
from domain.rules.bank.records import BankLine, BankSlip, Statement, bank_slips
from domain.rules.status.bank_items import tie_id
from projections.models.acceptances import acceptances_in
from projections.models.bank import all_statements, lines_in
from projections.models.queries.cages import legs_of
from projections.store.database import Database


class BankFacts(NamedTuple):
    lines: list[BankLine]
    slips: list[BankSlip]
    matching: Matching
    accepted_ids: Set[str]  # of the rows of status


def standing_statements(db: Database) -> list[Statement]:
    return [row.statement for row in all_statements(db) if row.status == "live"]


def lines_brought_by(db: Database, history: History, statement: str) -> list[str]:
    """The ids of the standing lines that were booked from this statement's own file."""

    def file_of(entry: str) -> set[str | None]:
        headings = (booking.heading for booking in history(entry))
        return {one.file_sha256 for one in headings if isinstance(one, ev.EntryBooked)}

    [row] = (row for row in all_statements(db) if row.entry == statement)
    lines, files = lines_in(db, Period(row.first_day, row.last_day)), file_of(statement)
    return sorted(one.entry for one in lines if one.status == "live" and file_of(one.entry) & files)


def bank_facts(db: Database, first: str) -> BankFacts:
    """Every line and slip from this day on."""
    period = Period(first)
    lines = [row.line for row in lines_in(db, period) if row.status == "live"]
    slips = list(bank_slips(leg for leg in legs_of(db, BANK, period) if leg.day >= first))
    accepted = {acceptance.id for acceptance in acceptances_in(db, period)} if lines else set()
    matching = match(lines, slips, lambda line: tie_id(line) in accepted)
    return BankFacts(lines, slips, matching, accepted)
