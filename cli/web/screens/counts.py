"""Keying a shift's counts, blind, and single slips."""

from typing import Any

from flask import Blueprint, render_template, request
from flask.typing import ResponseReturnValue
from werkzeug import Response

from cli.web.catalogue import Field
from cli.web.here import here, status_of, to
from cli.web.screens.uploads import import_lines
from ledger import LedgerError
from ledger.frontend import ACTIONS, CountForm, refusal, slip_form, slip_kinds

screen = Blueprint("counts", __name__)
_SOURCE = "desk"
_WHOLE_DAY = "-"  # in an address, where no shift at all means the first one still to count


@screen.route("/counts", methods=["GET", "POST"])
def counts() -> ResponseReturnValue:
    page, form, error = here(), _form(), None
    if request.method == "POST":
        try:
            return _book_counts(form)
        except LedgerError as refused:
            error = refused
    # Only a count that has been saved is shown beside what was expected.
    checks = page.ledger.reconcile(form.day).report
    saved = [row for row in checks if row["shift"] == form.shift and row["counted"] is not None]
    return render_template(
        "counts.html", form=form, saved=saved, whole_day=_WHOLE_DAY, error=error
    ), status_of(error)


def _form() -> CountForm:
    page, shift = here(), request.args.get("shift")
    latest = min(max(page.now.last_day or page.now.today, page.now.first_open_day), page.now.today)
    whole = page.ledger.count_form(request.args.get("day") or latest)
    if shift and shift != _WHOLE_DAY:
        return page.ledger.count_form(whole.day, shift)
    if shift or _has_counts(whole):
        return whole
    forms = [page.ledger.count_form(whole.day, each) for each in whole.shifts] or [whole]
    return next((form for form in forms if not _has_counts(form)), forms[-1])


def _has_counts(form: CountForm) -> bool:
    return any(cell.is_counted for place in form.places for cell in place.cells)


def _book_counts(form: CountForm) -> Response:
    """A field is named PLACE|CELL|DENOMINATION. One that was left empty was not counted."""
    page = here()
    if not (request.args.get("day") and request.args.get("shift")):
        raise refusal("the form does not say which shift it is for", "Check the day and the shift.")
    figures: dict[str, Any] = {}
    for name, text in page.typed.items():
        if name.count("|") >= 2 and text.strip():
            place, cell, denomination = name.rsplit("|", 2)
            figures.setdefault(place, {}).setdefault(cell, {})[denomination] = text
    for place in page.typed.getlist("not_opened"):
        if figures.setdefault(place, None):
            cause = f"{place} is ticked as not opened, and yet has figures"
            raise refusal(cause, "Take the tick away, or empty the figures.")
    if not figures:
        raise refusal("no figure was keyed", "Key at least one count.")
    with page.writer() as ledger:
        result = ledger.book_counts(
            form.day,
            figures,
            shift=form.shift,
            counted_by=page.typed.get("counted_by", ""),
            verified_by=page.typed.get("verified_by", ""),
            source=_SOURCE,
        )
    address = to(".counts", day=form.day, shift=form.shift or _WHOLE_DAY)
    return page.done(import_lines(result), address, result.notices)


@screen.route("/slips", methods=["GET", "POST"])
def slips() -> ResponseReturnValue:
    page, kinds, error = here(), slip_kinds(), None
    action = request.args.get("action", "")
    columns = slip_form(action) if action in kinds else {}
    if request.method == "POST" and columns:
        row = {"action": action} | {name: page.typed.get(name, "") for name in columns}
        try:
            with page.writer() as ledger:
                # The desk writes every amount as 1,250.00, and so reads them that way too.
                result = ledger.book([row], source=_SOURCE, decimal_mark=".")
            return page.done(import_lines(result), to(".slips", action=action), result.notices)
        except LedgerError as refused:
            error = refused
    fields = [
        Field(name, is_required=is_needed, choices=ACTIONS[action].tenders * (name == "tender"))
        for name, is_needed in columns.items()
    ]
    return render_template(
        "slips.html", kinds=kinds, action=action, fields=fields, error=error
    ), status_of(error)
