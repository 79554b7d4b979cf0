"""All that needs a person: the one list behind `status`, closing, the night's job and the page.

To add a kind, write a function that finds its items in a `Survey`, and list it here. Its module
is loaded only when it is asked, so that other reports start no slower.
"""

from collections import Counter
from collections.abc import Iterable, Sequence

from domain.calendar import Period
from domain.commands import command_line
from domain.registry import Registry
from projections.models.acceptances import acceptances_in
from projections.models.days import days_with_entries
from projections.report import Column, Report, money, tabulate
from projections.status.item import Item, Kind, Survey

STATUS_KINDS = Registry(
    Kind("variance", "counts:variances", "variance", "variances", is_signed_by_close=True),
    Kind(
        "not-counted",
        "counts:not_counted",
        "place not counted",
        "places not counted",
        is_signed_by_close=True,
    ),
    Kind(
        "finding", "entries:open_findings", "open finding", "open findings", is_signed_by_close=True
    ),
    Kind("silent-table", "silence:silent_tables", "silent table or day", "silent tables or days"),
    Kind("late-variance", "counts:late_variances", "late variance", "late variances"),
    Kind("slip-gap", "entries:missing_slips", "slip gap", "slip gaps"),
    Kind("worklist", "paperwork:unfiled", "form to file", "forms to file"),
    Kind(
        "impossible-balance",
        "balances:impossible_balances",
        "impossible balance",
        "impossible balances",
    ),
    Kind("stray-date", "entries:stray_dates", "stray date", "stray dates"),
    Kind("request", "paperwork:requests", "waiting request", "waiting requests"),
    Kind("key-recovery", "paperwork:recoveries", "recovery of keys", "recoveries of keys"),
)
_ONLY_READ = ("entries", "investigate")
_COLUMNS = (
    Column("id"),
    Column("kind"),
    Column("day", "day"),
    Column("table"),
    money("amount", totalled=False),
    Column("detail", below=True),
    Column("next"),
)


def open_items(survey: Survey, kinds: Iterable[Kind] | None = None) -> list[Item]:
    """By day, and then in the registry's order."""
    found = {
        item.id: item._replace(kind=kind.name)
        for kind in kinds or STATUS_KINDS.values()
        for item in kind.find(survey)
    }
    items = sorted(found.values(), key=lambda item: item.day)
    if not items:
        return []
    days = Period(items[0].day, items[-1].day)
    accepted = {acceptance.id for acceptance in acceptances_in(survey.db, days)}
    return [item for item in items if item.id not in accepted]


def summary_of(kinds: Iterable[str]) -> str:
    """Such as "1 variance, 2 open findings"; empty if there are none."""
    return ", ".join(f"{count:,} {words}" for _, count, words in tally_of(kinds))


def tally_of(kinds: Iterable[str]) -> list[tuple[str, int, str]]:
    """Each kind that occurs, how often, and what so many are called."""
    tally = Counter(kinds)
    return [
        (kind.name, tally[kind.name], kind.one if tally[kind.name] == 1 else kind.many)
        for kind in STATUS_KINDS.values()
        if tally[kind.name]
    ]


def status_report(
    survey: Survey, table: str | None = None, kinds: Iterable[Kind] | None = None
) -> Report:
    table = table and survey.books.house.place_name(table)
    items = [item for item in open_items(survey, kinds) if item.concerns(table)]
    rows = (
        (item.id, item.kind, item.day, item.table, item.cents, _told(item), _next(survey, item))
        for item in items
    )
    notes = [f"Nothing {f'at {table} ' if table else ''}needs a person."]
    if items:
        notes = [f"Needs a person: {summary_of(item.kind for item in items)}."]
    elif not any(days_with_entries(survey.db, survey.period)):
        notes.insert(0, "No entry is booked in this period.")
    return tabulate(f"Status, {survey.period}", _COLUMNS, rows, notes)


def _told(item: Item) -> str:
    return "; ".join(filter(None, (item.detail, item.advice)))


def _next(survey: Survey, item: Item) -> str:
    words = item.next or ("accept", item.id, "--reason", "REASON")
    return command_line(*words, *_signers(survey, words))


def _signers(survey: Survey, words: Sequence[str]) -> Sequence[str]:
    """The options without which this ledger would refuse the command."""
    if survey.has_staff and words[0] not in _ONLY_READ:
        return "--sign-with", "KEY"
    if words[0] in ("reverse", "merge-players", "resolve", "accept"):
        return "--approved-by", "NAME"
    return ()
