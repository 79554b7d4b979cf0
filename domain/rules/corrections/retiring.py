"""Taking a table out of use."""

from collections.abc import Mapping
from typing import NamedTuple

from domain import events as ev
from domain.booking import Decision, Draft, Subject
from domain.calendar import BEGINNING
from domain.house.house import Table
from domain.ids import entry_id, id_key
from domain.money import dollars
from domain.problems import Problem, Refused
from domain.rules.corrections.reversing import TWO_PEOPLE
from domain.steps import Blank, step, words


class RetirementFacts(NamedTuple):
    table: Table
    balances: Mapping[str, int]  # of its tray and its jackpot
    last_day_used: str | None  # that of its last entry
    first_open_day: str
    today: str


def decide_retirement(facts: RetirementFacts) -> Decision:
    """The table's last day is that of its last entry. Late files up to that day still book."""
    name = facts.table.name
    entry = entry_id("retirement", id_key(name))
    if facts.table.retired_on:
        return Decision(f"Table {name} is already retired.", entry)
    if held := [_still_held(account, cents) for account, cents in facts.balances.items() if cents]:
        raise Refused(*held)
    day = max(facts.last_day_used or BEGINNING, facts.first_open_day)
    day = facts.today if day == BEGINNING else day
    draft = Draft(Subject(entry, "retirement", day, name), [ev.TableRetired()])
    return Decision(f"Retired table {name}. It takes no play after {day}.", entry, [draft])


def _still_held(account: str, cents: int) -> Problem:
    ends = (account, "cage") if cents > 0 else ("cage", account)  # an example: the main cage
    adjust = step("adjust", *ends, dollars(abs(cents)), ref=Blank("REF"), **TWO_PEOPLE)
    remedy = words("Record where it went, such as: ", adjust)
    return Problem(f"{account} still holds {dollars(cents):,}", remedy)
