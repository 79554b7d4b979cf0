"""The one form for every correction and for the close: see what it books, and then confirm."""

from collections.abc import Mapping
from typing import Any

from flask import Blueprint, abort, render_template, request
from flask.typing import ResponseReturnValue
from werkzeug import Response

from cli.web.catalogue import Correction, Field, corrections, missing, values_of
from cli.web.here import here, lines_of, status_of, way_back
from cli.web.screens.today import figures_of_day
from ledger import LedgerError, Proposal
from ledger.frontend import parameter, refusal, words

screen = Blueprint("actions", __name__)
_SIGNOFF = ("reason", "approved_by")
_CHOSEN_ON_ANOTHER_PAGE = ("ids", "accept", "item")


@screen.get("/do")
def index() -> ResponseReturnValue:
    return render_template("corrections.html", corrections=corrections().values())


@screen.route("/do/<command>", methods=["GET", "POST"])
def correct(command: str) -> ResponseReturnValue:
    page, correction = here(), corrections().get(command) or abort(404)
    page.typed = page.typed or request.args.copy()
    subject = [field for field in correction.fields if field.name not in _SIGNOFF]
    error = proposal = None
    if request.method == "POST" and "is_shown" in page.typed:
        try:
            return _confirm(correction)
        except LedgerError as refused:
            error = refused
    try:
        values = values_of(subject, page.typed)
        if not missing(subject, values) and (values or not subject or request.method == "POST"):
            proposal = _preview(correction, values)
    except LedgerError as refused:
        error = refused
    # Read after the preview, so that they can be no older than the figures that get confirmed.
    closing = figures_of_day(values["day"]) if proposal and command == "close-day" else None
    chosen = [name for name in _CHOSEN_ON_ANOTHER_PAGE if name in request.args]
    return render_template(
        "correct.html",
        correction=correction,
        fields=[field for field in subject if field.name not in chosen and _is_offered(field)],
        chosen=chosen,
        needs_reason=bool(missing(correction.fields, {f.name: "" for f in subject})),
        proposal=proposal,
        closing=closing,
        error=error,
    ), status_of(error if request.method == "POST" else None)


def _is_offered(field: Field) -> bool:
    """At the desk, the rows that a close accepts are chosen on the day's page."""
    return field.name not in ("accept", "accept_variances")


def _preview(correction: Correction, values: Mapping[str, Any]) -> Proposal:
    """It is made before anybody has typed a reason or a name. No figure depends on those."""
    page, given = here(), {**values, "reason": "not yet given"}
    if not page.now.staff:
        given["approved_by"] = "a second person"
    with page.writer() if page.now.staff else page.desk.open_ledger(by="a first person") as ledger:
        return ledger.preview(lambda trial: correction.call(trial, **given))


def _confirm(correction: Correction) -> Response:
    page = here()
    values = values_of(correction.fields, page.typed)
    if absent := missing(correction.fields, values):
        raise refusal(words(parameter(absent[0]), " is missing"), "Fill it in.")
    with page.writer() as ledger:
        seen = page.typed.getlist("seen")
        outcome = ledger.confirm(lambda books: correction.call(books, **values), seen)
    return page.done(lines_of(outcome), way_back(), outcome.warnings)
