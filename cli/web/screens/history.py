"""History: what changed between two moments, and verifying the ledger with its progress."""

import shutil
import threading
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from flask import Blueprint, current_app, redirect, render_template, request
from flask.typing import ResponseReturnValue

from cli.web.desk import Desk, new_secret
from cli.web.here import here, status_of, to
from cli.web.periods import Span
from cli.web.screens.reports import download, laid_out
from cli.web.screens.uploads import save
from ledger import LedgerError, Problem, Refused, Verification
from ledger.frontend import create_folder

screen = Blueprint("history", __name__)
_ONE_AT_A_TIME = threading.Lock()


@dataclass
class Verifying:
    """The desk's latest run of verify. It goes on in a thread, while the page shows how far."""

    rerule: bool
    done: int = 0
    total: int = 0
    result: Verification | None = None
    error: LedgerError | None = None

    @property
    def is_running(self) -> bool:
        return self.result is None and self.error is None

    def run(self, desk: Desk, folder: Path, **options: Any) -> None:
        def progress(done: int, total: int) -> None:
            self.done, self.total = done, total

        try:
            with desk.open_ledger(progress=progress) as ledger:
                self.result = ledger.verify(rerule=self.rerule, **options)
        except LedgerError as error:
            self.error = error
        except Exception as error:  # noqa: BLE001 (or the page would wait for ever)
            cause = f"unexpected {type(error).__name__}, so nothing was verified"
            self.error = LedgerError(Problem(cause, "Try again, and report this."))
        finally:
            shutil.rmtree(folder, ignore_errors=True)


@screen.get("/history")
def changes() -> ResponseReturnValue:
    page, drawn, error = here(), None, None
    page.typed = request.args.copy()
    span = Span.asked() if request.args.keys() & {"day", "month", "first", "last"} else Span.of()
    if since := request.args.get("since", "").strip():
        until = request.args.get("until", "").strip() or page.as_of
        try:
            # As positions, since the Ledger would take any other text for a file's name.
            start, end = (page.ledger.outline(as_of=each).position for each in (since, until))
            days: dict[str, Any] = span.scope
            drawn = page.ledger.changes(start, end, **days)
        except Refused as refused:
            error = refused
    if drawn is not None and "format" in request.args:
        return download(drawn, "changes")
    return render_template(
        "history.html", span=span, error=error, **laid_out(drawn, span)
    ), status_of(error)


@screen.route("/verify", methods=["GET", "POST"])
def verify() -> ResponseReturnValue:
    if request.method == "POST":
        with _ONE_AT_A_TIME:
            if not ((latest := _latest()) and latest.is_running):
                _start()
        return redirect(to(".verify"), 303)
    latest = _latest()
    is_running = bool(latest and latest.is_running)
    reload = {"Refresh": f"1; url={to('.verify', _=1)}"} if is_running else {}
    return render_template("verify.html", job=latest, is_running=is_running), reload


def _latest() -> Verifying | None:
    return current_app.extensions.get("verifying")


def _start() -> None:
    desk = here().desk
    folder = desk.folder / new_secret()
    create_folder(folder)
    files = {
        name: save(file, folder / name)
        for name in ("checkpoint", "key")
        if (file := request.files.get(name)) and file.filename
    }
    job = current_app.extensions["verifying"] = Verifying("rerule" in request.form)
    threading.Thread(target=job.run, args=(desk, folder), kwargs=files, daemon=True).start()
