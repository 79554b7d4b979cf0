"""What every request must pass before a screen sees it, and the headers on every answer."""

import secrets
from typing import NoReturn

from flask import Flask, abort, g, redirect, render_template, request
from flask.typing import ResponseReturnValue
from werkzeug import Response

from cli.web.desk import HeldForm, Visit
from cli.web.here import Here, here, the_desk, this_page
from ledger.frontend import MOST_PIPED_BYTES

MOST_FORM_BYTES = 400_000  # under the size at which an uploaded key would be spooled to disk
_MOST_FORMS_REMEMBERED = 200
_SCREENS_THAT_BOOK = ("actions", "counts", "files")
_FORMS_THAT_BOOK_NOTHING = ("people.sign_in", "people.sign_out", "history.verify")
_HEADERS = {
    "Content-Security-Policy": "default-src 'none'; style-src 'self'; script-src 'self';"
    " img-src data:; form-action 'self'; base-uri 'none'; frame-ancestors 'none'",
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "same-origin",
    "Cross-Origin-Opener-Policy": "same-origin",
    "Cross-Origin-Resource-Policy": "same-origin",
}


def guard(app: Flask) -> None:
    app.config.update(MAX_CONTENT_LENGTH=MOST_FORM_BYTES)
    app.before_request(_admit)
    app.after_request(_answer)
    app.teardown_request(_release)


def _admit() -> ResponseReturnValue | None:
    # Another site's name can be made to point at this machine. Its pages must get nothing.
    if request.headers.get("Host", "").lower() not in the_desk().hosts:
        _refuse("This desk does not answer to that name. Use the address that it printed.")
    if request.endpoint == "asset":
        return None
    visit = g.visit = _visit()
    is_post = request.method == "POST"
    if is_post:
        _refuse_other_sites()
    _open_ledger(visit)
    must_sign_in = _must_sign_in(visit)
    if is_post:
        _read_form(visit, may_upload=not must_sign_in)
    if must_sign_in and request.blueprint != "people":
        if is_post:
            visit.held = HeldForm(request.path, request.form.copy())
        return render_template("sign_in.html", back=this_page()), 401 if is_post else 200
    if "_" not in request.args:  # a page that reloads itself is no sign of a person
        visit.last_seen = the_desk().clock()
    _choose_moment(visit)
    return _one_form_at_a_time(visit) if is_post else None


def _refuse(why: str) -> NoReturn:
    abort(403, why)


def _is_same(given: str, secret: str) -> bool:
    return secrets.compare_digest(given.encode(errors="replace"), secret.encode())


def _visit() -> Visit:
    desk = the_desk()
    if visit := desk.visit(request.cookies.get(desk.cookie, "")):
        return visit
    if not _is_same(request.args.get("token", ""), desk.token):
        _refuse("Open the whole address that the desk printed when it was last started.")
    return desk.new_visit()


def _refuse_other_sites() -> None:
    own = f"{request.scheme}://{request.headers['Host']}".lower()
    origin, site = request.headers.get("Origin", own), request.headers.get("Sec-Fetch-Site")
    if origin.lower() != own or site not in (None, "same-origin"):
        _refuse("This form came from another site, so nothing was stored.")


def _open_ledger(visit: Visit) -> None:
    notices: list[str] = []
    ledger = g.ledger = the_desk().open_ledger(notify=notices.append)
    now = ledger.outline()
    g.here = Here(the_desk(), visit, ledger, now, now, notices=notices)


def _must_sign_in(visit: Visit) -> bool:
    """The staff are read afresh each time, so a revoked key stops working at once."""
    desk, now = the_desk(), here().now
    if desk.serves_other_machines and not now.staff:
        _refuse("This ledger no longer has staff, so it is not served to other machines.")
    if visit.key and now.holder_of(visit.key.public.line) != visit.name:
        visit.sign_out()
    # An auditor has no key, and whoever started a desk on this machine can read the ledger anyway.
    is_open = desk.is_read_only and not desk.serves_other_machines
    g.is_locked = bool(now.staff) and not visit.key and not is_open
    return bool(g.is_locked)


def _read_form(visit: Visit, *, may_upload: bool) -> None:
    if the_desk().is_read_only and request.endpoint not in _FORMS_THAT_BOOK_NOTHING:
        _refuse("This desk only reads, so nothing was stored.")
    if may_upload and request.endpoint == "files.choose":
        request.max_content_length = MOST_PIPED_BYTES
    if not _is_same(request.form.get("form_token", ""), visit.form_token):
        _refuse("This form is from an earlier visit, so nothing was stored. Open its page again.")
    here().typed = request.form.copy()


def _choose_moment(visit: Visit) -> None:
    page = here()
    if request.blueprint == "people":
        return
    if as_of := request.args.get("as_of", "").strip():
        page.then, page.as_of = page.ledger.outline(as_of=as_of), as_of
    books = request.blueprint in _SCREENS_THAT_BOOK or (
        request.method == "POST" and request.endpoint not in _FORMS_THAT_BOOK_NOTHING
    )
    if books and not page.may_write:
        only_reads = "This desk only reads."
        _refuse(only_reads if page.desk.is_read_only else "Nothing can be booked in the past.")
    if visit.held and visit.held.path == request.path and request.method == "GET":
        page.typed, visit.held = visit.held.typed, None
        page.notices.append("Nothing was stored while you were signed out. Send the form again.")


def _one_form_at_a_time(visit: Visit) -> Response | None:
    """A double click's second request waits for the first, and is given the same answer."""
    visit.one_form_at_a_time.acquire()
    g.held_lock = visit.one_form_at_a_time
    address = visit.answered.get(request.form.get("once", ""))
    return redirect(address, 303) if address else None


def _answer(response: Response) -> Response:
    desk, visit = the_desk(), g.get("visit")
    response.headers.update(_HEADERS)
    response.headers.setdefault("Cache-Control", "no-store")
    if (request.content_length or 0) > (request.max_content_length or 0):
        response.status_code = 413  # the one answer after which the server reads no further
    if visit is None:
        return response
    if request.cookies.get(desk.cookie) != visit.id:
        response.set_cookie(
            desk.cookie, visit.id, httponly=True, secure=desk.is_tls, samesite="Lax"
        )
    if "held_lock" in g and response.status_code == 303 and (once := request.form.get("once")):
        if len(visit.answered) >= _MOST_FORMS_REMEMBERED:
            del visit.answered[next(iter(visit.answered))]
        visit.answered[once] = response.headers["Location"]
    return response


def _release(_: BaseException | None) -> None:
    if lock := g.pop("held_lock", None):
        lock.release()
    if ledger := g.pop("ledger", None):
        ledger.close()
