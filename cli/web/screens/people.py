"""Signing in with a key and its passphrase, and signing out."""

import threading

from flask import Blueprint, g, redirect, render_template, request
from flask.typing import ResponseReturnValue

from cli.web.here import here, way_back
from ledger import Ledger, Refused
from ledger.frontend import refusal

screen = Blueprint("people", __name__)
_ONE_AT_A_TIME = threading.Lock()  # opening a sealed key takes 64 MB, on purpose


@screen.route("/sign-in", methods=["GET", "POST"])
def sign_in() -> ResponseReturnValue:
    page = here()
    if request.method != "POST":
        return redirect(way_back(), 303)  # which asks for the key, if one is needed
    try:
        file = request.files.get("key")
        if not file or not file.filename:
            raise refusal("no key was chosen", "Choose your own .key file.")
        with _ONE_AT_A_TIME:
            passphrase = request.form.get("passphrase", "")
            key = Ledger.unlock_key(file.read(), passphrase, name=file.filename)
        if not (name := page.now.holder_of(key.public.line)):
            cause = "this key is not one of the staff's: it was never added, or has been revoked"
            raise refusal(cause, "Choose your present key, or ask the controller to add it.")
    except Refused as error:
        return render_template("sign_in.html", back=way_back(), error=error), 401
    # A new visit, so that a cookie which was known before the sign-in is worth nothing after it.
    earlier, visit = page.visit, page.desk.new_visit()
    visit.name, visit.key = name, key
    visit.held, earlier.held = earlier.held if earlier.name == name else None, None
    earlier.sign_out()
    g.visit = visit
    return redirect(way_back(), 303)


@screen.post("/sign-out")
def sign_out() -> ResponseReturnValue:
    visit = here().visit
    visit.sign_out()
    visit.name, visit.held = "", None
    return redirect("/", 303)
