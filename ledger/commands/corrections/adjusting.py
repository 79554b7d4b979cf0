"""`adjust`: record chips that really moved."""

from typing import Any

from domain.accounting.accounts import FUND_PLACES, split_account
from domain.calendar import Period
from domain.ids import ANONYMOUS, id_key
from domain.problems import Refused
from domain.rules.corrections import adjusting as rules
from domain.rules.corrections.accounts import Names
from domain.rules.corrections.making_good import decide_settlement, making_good
from domain.rules.corrections.resolving import KnownFinding, no_such_finding
from domain.signoff import Signoff
from ledger.commands.writing.writer import Writer
from projections.facts.corrections import earlier_versions, known_findings, payments_for
from projections.models.totals import account_change, spellings


def adjust(
    writer: Writer, signoff: Signoff, *, finding: str | None = None, **typed: Any
) -> tuple[str, str | None]:
    journal, asked = writer.journal, rules.AdjustmentAsked(**typed)
    owners = [id_key(split_account(account)[1]) for account in (asked.source, asked.target)]
    names = Names(writer.house, spellings(writer.db, owners))
    adjustment = rules.adjustment_for(asked, names, journal.now, journal.first_open_day)
    if finding is not None:
        move = making_good(adjustment.move, _finding(writer, finding))
        adjustment = adjustment._replace(move=move)
    if repeat := rules.repeat_of(adjustment, earlier_versions(writer.db, adjustment.subject.entry)):
        return writer.book(repeat, signoff)

    place, owner = split_account(adjustment.move.target)
    is_new = place == "player" and owner != ANONYMOUS and id_key(owner) not in names.players
    facts = _facts(writer, adjustment)._replace(is_new_player=is_new)
    decision = rules.decide_adjustment(adjustment, facts)
    [draft] = decision.drafts
    booking = journal.book(draft, signoff)
    writer.jackpots.booked(booking)
    summary, entry = writer.book(rules.as_booked(decision, booking), signoff)
    if finding is not None:
        summary += " " + _settle(writer, signoff, finding, adjustment.subject.day)
    return summary, entry


def _facts(writer: Writer, adjustment: rules.Adjustment) -> rules.AdjustmentFacts:
    subject, move, _ = adjustment
    held, (place, fund) = None, split_account(move.source)
    if place in FUND_PLACES:
        in_fund = writer.jackpots.held_for(fund, subject)
        held = in_fund.reserve if place == "reserve" else in_fund.meter
    balance = account_change(writer.db, move.source, Period())
    return rules.AdjustmentFacts(writer.house, writer.open_today, balance, held)


def _settle(writer: Writer, signoff: Signoff, finding_id: str, day: str) -> str:
    journal = writer.journal
    journal.flush()
    finding = _finding(writer, finding_id)
    table = finding.hand.table or ""
    payments = payments_for(writer.db, journal.log.history, table, [finding.raised.id]).values()
    return writer.book(decide_settlement(finding, payments, day, journal.by, signoff), signoff)[0]


def _finding(writer: Writer, typed: str) -> KnownFinding:
    name = typed.strip().upper()
    for finding in known_findings(writer.db, writer.journal.log.history, [name]).values():
        return finding
    raise Refused(no_such_finding(name))
