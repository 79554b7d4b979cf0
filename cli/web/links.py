"""Where each name, figure and next step leads."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from flask import g
from markupsafe import Markup, escape

from cli.web.catalogue import Field, corrections, views
from cli.web.here import here, this_page, to
from cli.web.periods import ALL_DAYS, PERIOD_NAMES
from cli.web.wording import harmless, title_of, wording_of
from ledger.frontend import BEGINNING, DEALER, Blank, NextStep, Value, parts_of

Row = Mapping[str, Value]
_SCREEN_OF_COMMAND = {
    "approve": "approvals.waiting",
    "decline": "approvals.waiting",
    "events": "history.changes",
    "changes": "history.changes",
    "verify": "history.verify",
}
# The columns that name something with a page of its own, from the narrowest thing to the widest.
_SCREEN_OF_COLUMN = {
    "entry": "subjects.entry",
    "player": "subjects.player",
    "dealer": "subjects.dealer",
    "fund": "subjects.fund",
    "table": "subjects.place",
    "cage": "subjects.place",
}
_GIVEN_BY_THE_PERSON = ("approved_by", "sign_with")


class Button(NamedTuple):
    label: str
    address: str


def button(todo: NextStep) -> Button | None:
    """None if the step cannot be taken at this desk."""
    address = _address_of(todo)
    label = title_of(todo.command)
    if todo.command.startswith("report ") and not label.endswith("report"):
        label += " report"
    return Button(label, address) if address else None


def correction(command: str, /, **values: Any) -> str | None:
    """The form for a correction, which comes back to this page."""
    if not here().may_write:
        return None
    return to("actions.correct", command=command, **values, back=this_page())


def report(name: str, /, **values: Any) -> str:
    return to("reports.report", view=name, **values)


def said(text: str) -> Markup:
    """Text in which each next step is a link. Everything else in it is escaped."""
    pieces = []
    for part in parts_of(text):
        shown = escape(harmless(wording_of(part)))
        found = button(part) if isinstance(part, NextStep) and "here" in g else None
        pieces.append(
            Markup('<a href="{}">{}</a>').format(found.address, shown) if found else shown
        )
    return Markup().join(pieces)


def of_name(column: str, row: Row, period: Mapping[str, str]) -> str | None:
    """The page of what a cell names."""
    value = row.get(column)
    if not isinstance(value, str) or not value:
        return None
    if column in ("hand", "ref", "item", "description") and row.get("entry"):
        return of_name("entry", row, period)
    if column == "entry":
        return to("subjects.entry", id=value)
    if column in _SCREEN_OF_COLUMN and (column, value) != ("player", DEALER) and ", " not in value:
        return to(_SCREEN_OF_COLUMN[column], name=value, **_period_of(row, period))
    if column == "account" and value[0].isupper():  # of the general ledger, and not a place
        return report("trace", account=value, **_period_of(row, period))
    if column == "month":
        return report("revenue", month=value, per="day")
    if column in ("day", "posting_day", "gaming_day", "issued") and value != BEGINNING:
        return to("today.day", day=value)
    return None


def of_figures(row: Row, period: Mapping[str, str]) -> str:
    """What lies behind a row's figures: the narrowest thing that it names, in its own period."""
    for column in ("entry", "account", *_SCREEN_OF_COLUMN):
        if address := of_name(column, row, period):
            return address
    if row.keys() & {"gross_revenue", "revenue"}:
        return report("revenue", per="table", **_period_of(row, period))
    return of_name("day", row, period) or report("trial-balance", **_period_of(row, period))


def _period_of(row: Row, period: Mapping[str, str]) -> Mapping[str, str]:
    for name in ("day", "month"):
        if isinstance(value := row.get(name), str) and value != BEGINNING:
            return {name: value}
    return period


def _address_of(todo: NextStep) -> str | None:
    command, *subjects = todo.command.removeprefix("report ").split()
    arguments = [*subjects, *todo.arguments]
    if command in _SCREEN_OF_COMMAND:
        since = todo.options.get("after")
        return to(_SCREEN_OF_COMMAND[command], since=since)
    if command == "show":
        return to("subjects.entry", id=arguments[0])
    if command in ("import", "import-statement"):
        statement = "yes" if command == "import-statement" else None
        return to("files.choose", statement=statement) if here().may_write else None
    if known := corrections().get(command):
        return correction(command, **_values(known.fields, arguments, todo.options))
    if view := views().get(command):
        values = _values(view.fields, arguments, todo.options)
        has_period = (todo.options.keys() & set(PERIOD_NAMES)) or view.covers != "period"
        return report(command, **values, **({} if has_period else ALL_DAYS))
    return None


def _values(
    fields: Sequence[Field], arguments: Sequence[object], options: Mapping[str, object]
) -> dict[str, object]:
    values: dict[str, object] = dict(zip((f.name for f in fields), arguments, strict=False))
    if arguments and fields and fields[0].kind == "list":
        values = {fields[0].name: list(arguments)}
    given = {**values, **options}.items()
    return {n: v for n, v in given if not isinstance(v, Blank) and n not in _GIVEN_BY_THE_PERSON}
