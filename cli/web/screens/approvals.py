"""Approvals: what each waiting request would book, and deciding several at once."""

from collections.abc import Sequence
from typing import NamedTuple

from flask import Blueprint, render_template, request
from flask.typing import ResponseReturnValue
from werkzeug import Response

from cli.web.here import here, lines_of, status_of, to
from cli.web.links import Row
from cli.web.wording import title_of
from ledger import LedgerError, Outcome, Proposal, Refused
from ledger.frontend import Consequences, refusal

screen = Blueprint("approvals", __name__)
_MOST_SHOWN = 50


class Waiting(NamedTuple):
    row: Row
    title: str
    books: Consequences | None
    outcome: Outcome | None  # of its trial
    refusal: Refused | None  # why it cannot be booked as things stand


@screen.route("/approvals", methods=["GET", "POST"])
def waiting() -> ResponseReturnValue:
    page, error = here(), None
    if request.method == "POST":
        try:
            return _decide()
        except LedgerError as refused:
            error = refused
    report = page.ledger.requests(as_of=page.as_of)
    member = page.now.staff.get(page.visit.name) if page.visit.key else None
    return render_template(
        "approvals.html",
        requests=_tried(report.rows[:_MOST_SHOWN]),
        total=len(report),
        approves=bool(member and member.approves),
        error=error,
    ), status_of(error)


def _decide() -> Response:
    page = here()
    if not (ids := page.typed.getlist("request")):
        raise refusal("no request is ticked", "Tick the ones to decide.")
    if not page.visit.key:
        raise refusal("this ledger has no staff, so it has no requests", "Nothing was stored.")
    with page.writer() as ledger:
        if page.typed.get("decision") == "approve":
            outcome = ledger.confirm(lambda books: books.approve(ids), page.typed.getlist("seen"))
            heading = [f"Approved and booked {', '.join(ids)}."] if outcome.asked else []
        else:
            outcome = ledger.decline(ids, reason=page.typed.get("reason", "").strip() or None)
            heading = []
    return page.done([*heading, *lines_of(outcome)], to(".waiting"), outcome.warnings)


def _tried(rows: Sequence[Row]) -> list[Waiting]:
    """All together if they can be, since a close follows the requests that hold its day open."""
    ids = [str(row["id"]) for row in rows]
    refusals: dict[str, Refused] = {}
    proposal = None
    if ids and here().may_write:  # even a trial takes the writer's turn
        try:
            proposal = _preview(ids)
        except Refused:
            proposal, refusals = _as_many_as_can_be(rows)
    parts = {part.request: part for part in proposal.parts} if proposal else {}
    outcomes = (proposal.outcome.each or [proposal.outcome]) if proposal else []
    tried = dict(zip(parts, outcomes, strict=False))
    return [
        Waiting(
            row,
            title_of(str(row["action"])).partition(",")[0],
            parts.get(name),
            tried.get(name),
            refusals.get(name),
        )
        for name, row in zip(ids, rows, strict=True)
    ]


def _as_many_as_can_be(rows: Sequence[Row]) -> tuple[Proposal | None, dict[str, Refused]]:
    bookable: list[str] = []
    proposal, refusals = None, {}
    for row in sorted(rows, key=lambda row: str(row["day"]) * (row["action"] == "close-day")):
        try:
            proposal = _preview([*bookable, str(row["id"])])
            bookable.append(str(row["id"]))
        except Refused as error:
            refusals[str(row["id"])] = error
    return proposal, refusals


def _preview(ids: Sequence[str]) -> Proposal:
    return here().ledger.preview(lambda trial: trial.approve(ids, dry_run=True))
