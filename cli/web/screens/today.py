"""Today: what needs a person, with its likely causes; the counts by shift; and the close."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from flask import Blueprint, redirect, render_template, request
from flask.typing import ResponseReturnValue

from cli.web import links
from cli.web.here import here, to
from cli.web.links import Button, Row
from cli.web.periods import ALL_DAYS, working_day
from cli.web.sheets import buttons_of
from ledger.frontend import (
    MOST_OPEN_DAYS,
    STATUS_KINDS,
    Period,
    Value,
    add_days,
    counted_kinds,
    summary_of,
)

screen = Blueprint("today", __name__)
_MOST_TASKS = 60
_HEADLINES = {
    "gross_revenue": "Gross revenue",
    "counted_drop": "Counted drop",
    "over_short": "Tables' over/short",
}


class Task(NamedTuple):
    row: Row
    kind: str
    causes: Sequence[tuple[Row, list[Button]]]
    buttons: Sequence[Button]


@screen.get("/")
def home() -> ResponseReturnValue:
    if chosen := request.args.get("day"):
        return redirect(to("today.day", day=Period.of(chosen).first))
    with here().ledger.snapshot():
        day = working_day()
        return render_template("today.html", **_of_day(day), **_other_days(day))


@screen.get("/day/<day>")
def day(day: str) -> ResponseReturnValue:
    with here().ledger.snapshot():
        return render_template("today.html", **_of_day(Period.of(day).first))


def figures_of_day(day: str) -> dict[str, Any]:
    """The day's headlines and its grid of counts, which the close shows too."""
    page = here()
    reconciled = page.ledger.reconcile(day, as_of=page.as_of)
    master = page.ledger.report("master", day=day, as_of=page.as_of)
    # A sum that leaves out an uncounted table is not the day's figure.
    totals = {
        name: total
        for name, total in master.shown_totals.items()
        if all(row[name] is not None for row in master)
    }
    grid: dict[Value, dict[Value, list[Row]]] = {}
    for place in (*page.then.tables, *page.then.cages):
        grid[place] = {}
    for check in reconciled.report:
        grid.setdefault(check["table"], {}).setdefault(check["shift"], []).append(check)
    named = (check["shift"] for check in reconciled.report)
    return {
        "day": day,
        "reconciled": reconciled,
        "headlines": {label: totals.get(name) for name, label in _HEADLINES.items()},
        "grid": grid,
        "shifts": list(dict.fromkeys([*page.ledger.count_form(day).shifts, *named])) or [None],
    }


def _of_day(day: str) -> dict[str, Any]:
    page = here()
    status = page.ledger.status(day=day, as_of=page.as_of)
    is_out = any(row["kind"] in ("variance", "late-variance") for row in status)
    causes = page.ledger.investigate(day, as_of=page.as_of).rows if is_out else ()
    figures = figures_of_day(day)
    return {
        **figures,
        "figures": figures,
        "status": status,
        "tasks": [_task(row, causes) for row in status.rows[:_MOST_TASKS]],
        "acceptable": [row["id"] for row in status if row["kind"] != "request"],
        "earlier_day": add_days(day, -1),
        "later_day": add_days(day, 1),
    }


def _task(row: Row, causes: Sequence[Row]) -> Task:
    own = [c for c in causes if (c["table"], c["variance"]) == (row["table"], row["amount"])]
    own = own if str(row["kind"]).endswith("variance") else []
    buttons = buttons_of(row)
    if own:  # they are on the page already
        buttons = [each for each in buttons if not each.address.startswith("/reports/investigate")]
    kind = STATUS_KINDS[str(row["kind"])].one
    return Task(row, kind, [(cause, buttons_of(cause)) for cause in own], buttons)


def _other_days(day: str) -> Mapping[str, Any]:
    """What the other days hold. Where many are open, it stops at the ones that must close first."""
    page, open_days = here(), here().then.open_days
    last = open_days[-1] if len(open_days) == MOST_OPEN_DAYS else None
    kinds: dict[str, list[str]] = {each: [] for each in open_days}
    runs = set()
    for row in page.ledger.status(last=last, as_of=page.as_of):
        of_row = list(counted_kinds([(str(row["kind"]), str(row["id"]))]))
        kinds.setdefault(str(row["day"]), []).extend(of_row)
        runs.update([row["day"]] if of_row[1:] else [])
    others = [
        (
            each,
            summary_of(kinds[each]),
            links.report("status", first=each) if each in runs else to("today.day", day=each),
        )
        for each in sorted(kinds)
        if each != day
    ]
    return {"others": others, "looked_to": last, "all_days": links.report("status", **ALL_DAYS)}
