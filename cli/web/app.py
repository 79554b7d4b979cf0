"""The Flask application: its screens, its templates, its assets and its error pages."""

import os
from functools import cache
from hashlib import sha256
from importlib.resources import files

from flask import Flask, Response, abort, g, render_template
from flask.typing import ResponseReturnValue
from jinja2 import StrictUndefined
from werkzeug.exceptions import HTTPException

from cli.output import say
from cli.web import links, wording
from cli.web.desk import Desk, new_secret
from cli.web.guard import guard
from cli.web.here import status_of, this_page, to, way_back
from cli.web.screens import (
    actions,
    approvals,
    counts,
    history,
    people,
    reports,
    subjects,
    today,
    uploads,
)
from cli.web.sheets import sheet_of
from cli.web.suggesting import suggestions
from ledger import LedgerError, Problem
from ledger.frontend import page_asset, share_page_parts

_SCREENS = (today, actions, counts, uploads, approvals, reports, subjects, history, people)
_SHARED = {"desk.css": ("page.css", "figures.css", "findings.css"), "desk.js": ("scrolling.js",)}
_TYPES = {"desk.css": "text/css", "desk.js": "text/javascript"}
_WORDS_FOR = {
    404: "There is no such page.",
    405: "This page does not take that kind of request.",
    413: "What was sent is too large, so nothing was stored.",
}


def create_app(desk: Desk) -> Flask:
    app = Flask("cli.web", static_folder=None)
    app.extensions["desk"] = desk
    app.jinja_options = {
        "undefined": StrictUndefined,
        "finalize": wording.harmless,
        "trim_blocks": True,
        "lstrip_blocks": True,
    }
    share_page_parts(app.jinja_env)
    app.jinja_env.filters.update(
        said=links.said, label=wording.label, title_of=wording.title_of, stated=wording.stated
    )
    app.jinja_env.globals.update(
        to=to,
        this_page=this_page,
        way_back=way_back,
        links=links,
        suggestions=suggestions,
        sheet_of=sheet_of,
        new_secret=new_secret,
        asset_version=_asset_version(),
    )
    guard(app)
    app.add_url_rule("/assets/<name>", "asset", _serve_asset)
    for module in _SCREENS:
        app.register_blueprint(module.screen)
    app.register_error_handler(Exception, _error_page)
    return app


@cache
def _asset(name: str) -> str:
    own = (files("cli.web") / "assets" / name).read_text(encoding="utf-8")
    return "".join([*map(page_asset, _SHARED[name]), own])


def _asset_version() -> str:
    return sha256("".join(map(_asset, _SHARED)).encode()).hexdigest()[:12]


def _serve_asset(name: str) -> Response:
    if name not in _SHARED:
        abort(404)
    keep = {"Cache-Control": "max-age=31536000, immutable"}  # its address holds its version
    return Response(_asset(name), mimetype=_TYPES[name], headers=keep)


def _error_page(error: Exception) -> ResponseReturnValue:
    if isinstance(error, HTTPException):
        status = error.code or 500
        told = LedgerError(Problem(_WORDS_FOR.get(status) or str(error.description), ""))
    elif isinstance(error, LedgerError):
        status, told = status_of(error), error
    elif os.environ.get("PITLEDGER_DEBUG"):
        raise error
    else:
        cause = f"unexpected {type(error).__name__}"
        say(f"error: {cause} at the desk. PITLEDGER_DEBUG=1 shows more.", err=True)
        remedy = "Nothing is half stored. Verify the ledger, and report this."
        status, told = 500, LedgerError(Problem(cause, remedy))
    g.setdefault("is_locked", True)
    return render_template("error.html", error=told), status
