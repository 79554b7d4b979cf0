"""Loads both sides of the bank reconciliation, and matches them."""

from collections.abc import Set
from typing import NamedTuple

from domain.accounting.holdings import BANK
from domain.calendar import Period
from domain.rules.bank.matching import Matching, match
from domain.rules.bank.records import BankLine, BankSlip, Statement, bank_slips
from domain.rules.status.bank_items import tie_id
from projections.models.acceptances import acceptances_in
from projections.models.bank import all_statements, lines_in
from projections.models.cages import legs_of
from projections.store.database import Database


class BankFacts(NamedTuple):
    lines: list[BankLine]
    slips: list[BankSlip]
    matching: Matching
    accepted_ids: Set[str]  # of the rows of status


def standing_statements(db: Database) -> list[Statement]:
    return [row.statement for row in all_statements(db) if row.status == "live"]


def bank_facts(db: Database, first: str) -> BankFacts:
    """Every line and slip from this day on."""
    period = Period(first)
    lines = [row.line for row in lines_in(db, period) if row.status == "live"]
    slips = list(bank_slips(leg for leg in legs_of(db, BANK, period) if leg.day >= first))
    accepted = {acceptance.id for acceptance in acceptances_in(db, period)} if lines else set()
    matching = match(lines, slips, lambda line: tie_id(line) in accepted)
    return BankFacts(lines, slips, matching, accepted)
