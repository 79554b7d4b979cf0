"""Every report, with its period, filters, pages, charts and downloads."""

import re
from typing import Any

from flask import Blueprint, Response, abort, render_template, request
from flask.typing import ResponseReturnValue

from cli.web.catalogue import DeskReport, missing, values_of, views
from cli.web.here import here, status_of
from cli.web.periods import Span, latest_day
from cli.web.sheets import sheet_of
from ledger import Refused, Report, page_bytes, report_bytes

screen = Blueprint("reports", __name__)
DOWNLOADS = {"xlsx": "Excel", "csv": "CSV", "json": "JSON"}
_LONG_EVEN_FOR_A_DAY = ("entries",)
_SUFFIXES = {"excel-csv": "csv", "table": "txt"}


@screen.get("/reports")
def index() -> ResponseReturnValue:
    sections: dict[str, list[DeskReport]] = {}
    for view in views().values():
        sections.setdefault(view.section, []).append(view)
    return render_template("reports.html", sections=sections, span=Span.asked())


@screen.get("/reports/<view>")
def report(view: str) -> ResponseReturnValue:
    page, chosen = here(), views().get(view) or abort(404)
    page.typed = request.args.copy()
    is_of_a_day = chosen.covers == "day" or view in _LONG_EVEN_FOR_A_DAY
    usual = {"day": latest_day()} if is_of_a_day else {"month": latest_day()[:7]}
    drawn = error = None
    span = Span.of(**usual)
    try:
        span = Span.asked(**usual)
        if chosen.covers == "day" and not span.day:
            span = Span.of(**usual)
        values = values_of(chosen.fields, page.typed)
        values = {
            f.name: f.choices[0] for f in chosen.fields if f.choices and f.is_required
        } | values
        if not missing(chosen.fields, values):
            scope = span.scope if chosen.covers != "nothing" else {}
            drawn = chosen.draw(page.ledger, **values, **scope, as_of=page.as_of)
    except Refused as refused:
        error = refused
    if drawn is not None and "format" in request.args:
        return download(drawn, f"{view} {span.period}")
    return render_template(
        "report.html", view=chosen, span=span, error=error, **laid_out(drawn, span)
    ), status_of(error if request.args else None)


@screen.get("/audit-report")
def audit_report() -> ResponseReturnValue:
    span = Span.asked()
    scope: dict[str, Any] = {**span.scope, "as_of": here().as_of}
    return _attachment(
        page_bytes(here().ledger.audit_page(**scope)), f"audit {span.period}", "html"
    )


def laid_out(drawn: Report | None, span: Span) -> dict[str, Any]:
    """A report on the page, in the order and with the columns that the address asks for."""
    if drawn is None:
        return {"sheet": None}
    sheet = sheet_of(
        drawn,
        span.address,
        page=request.args.get("page", 1, int),
        sort=request.args.get("sort", ""),
        is_wide="columns" in request.args,
    )
    return {"sheet": sheet, "downloads": DOWNLOADS}


def download(drawn: Report, name: str) -> Response:
    form = request.args["format"]
    return _attachment(report_bytes(drawn, form), name, _SUFFIXES.get(form, form))


def _attachment(content: bytes, name: str, suffix: str) -> Response:
    stem = re.sub("[^a-z0-9]+", "-", name)
    headers = {"Content-Disposition": f'attachment; filename="{stem}.{suffix}"'}
    return Response(content, mimetype="application/octet-stream", headers=headers)
