"""Files: drop one, see how it is read or every error by line, and then book it."""

import re
from collections.abc import Callable
from pathlib import Path
from typing import Any

from flask import Blueprint, redirect, render_template, request
from flask.typing import ResponseReturnValue
from werkzeug.datastructures import FileStorage

from cli.output import what_was_booked
from cli.web.catalogue import Field, fields_of, values_of
from cli.web.desk import new_secret
from cli.web.here import here, status_of, this_page, to
from ledger import ImportResult, Ledger, LedgerError, StatementResult
from ledger.frontend import counted, create_folder, file_error, refusal, step, words

screen = Blueprint("files", __name__)
_MOST_UPLOADS_WAITING = 5
_MOST_NAME_BYTES = 150
_NOT_IN_A_NAME = re.compile(
    r'[<>:"|?*\x00-\x1f]|[. ]$|^(?=(con|prn|aux|nul|com\d|lpt\d)\b)', re.IGNORECASE
)


@screen.route("/files", methods=["GET", "POST"])
def choose() -> ResponseReturnValue:
    if request.method != "POST":
        return render_template("files.html")
    visit, upload = here().visit, new_secret()
    if not (files := [file for file in request.files.getlist("files") if file.filename]):
        error = refusal("no file was chosen", "Choose a play log or a count sheet.")
        return render_template("files.html", error=error), status_of(error)
    for earlier in list(visit.uploads)[: 1 - _MOST_UPLOADS_WAITING]:
        visit.forget_upload(earlier)
    folder = visit.uploads[upload] = here().desk.folder / upload
    create_folder(folder)
    for number, file in enumerate(files):
        save(file, folder / f"{number:04}")
    return redirect(to(".preview", upload=upload, statement=request.form.get("statement")), 303)


def save(file: FileStorage, folder: Path) -> Path:
    """In a new folder, under the file's own name, since that name is kept with its entries."""
    name = re.split(r"[/\\]", file.filename or "")[-1]
    name = name.encode(errors="replace")[-_MOST_NAME_BYTES:].decode(errors="ignore")
    path = folder / (_NOT_IN_A_NAME.sub("_", name) or "file")
    try:
        create_folder(folder)
        file.save(path)
    except OSError as error:
        raise file_error(error, Path(path.name)) from None
    return path


@screen.route("/files/<upload>", methods=["GET", "POST"])
def preview(upload: str) -> ResponseReturnValue:
    page, error, result = here(), None, None
    if not (folder := page.visit.uploads.get(upload)):
        gone = refusal(
            "that file is no longer waiting", "Choose it again. Nothing is booked twice."
        )
        return render_template("files.html", error=gone), 404
    paths, is_statement = sorted(folder.glob("*/*")), "statement" in request.args
    fields = _options_of(Ledger.import_statement if is_statement else Ledger.import_files)
    options = values_of(fields, request.args)

    def book(ledger: Ledger, **more: Any) -> ImportResult | StatementResult:
        given = options | {name: value for name, value in more.items() if value}
        if not is_statement:
            return ledger.import_files(paths, **given)
        if paths[1:]:
            raise refusal("bank statements are booked one at a time", "Choose only one.")
        return ledger.import_statement(paths[0], **given)

    if request.method == "POST":
        signoff = {name: page.typed.get(name) for name in ("reason", "approved_by")}
        try:
            with page.writer() as ledger:
                booked = book(ledger, **signoff)
        except LedgerError as refused:
            error = refused
        else:
            page.visit.forget_upload(upload)
            return page.done(import_lines(booked), to(".choose"), booked.notices)
    try:
        result = book(page.ledger, dry_run=True)
    except LedgerError as refused:
        error = refused
    return render_template(
        "preview.html",
        names=[path.name for path in paths],
        options=fields,
        given=options,
        preview=getattr(result or error, "preview", None),
        result=result,
        lines=import_lines(result) if result else [],
        error=error,
        address=this_page(),
    ), status_of(error if request.method == "POST" else None)


def _options_of(method: Callable[..., Any]) -> list[Field]:
    return [
        field
        for field in fields_of(method)
        if field.name not in ("dry_run", "reason", "approved_by")
    ]


def _statement_lines(result: StatementResult) -> list[str]:
    moved = f"{result.money_in:,} in, and {result.money_out:,} out"
    booked = f"{'This will book' if result.dry_run else 'Booked'} {counted(result.lines, 'line')}."
    see = words("See: ", step("report bank", month=result.last_day[:7]))
    return [
        f"The statement runs from {result.first_day} to {result.last_day}: {moved}.",
        booked if result.events else "Nothing is new.",
        *([] if result.dry_run else [see]),
    ]


def import_lines(result: ImportResult | StatementResult) -> list[str]:
    """What an import did or, for a dry run, would do."""
    if result.request:
        return [f"Request {result.request} is waiting for approval. Nothing has been booked."]
    if isinstance(result, StatementResult):
        return _statement_lines(result)

    def did(past: str, plain: str) -> str:
        return f"This will {plain}" if result.dry_run else past

    booked = what_was_booked(result)
    lines = [f"{did('Booked', 'book')} {booked}." if booked else "Nothing is new."]
    if result.duplicates:
        lines.append(f"{did('Skipped', 'skip')} {counted(result.duplicates, 'duplicate')}.")
    if result.late:
        late = counted(result.late, "entry", "entries")
        lines.append(f"{did('Posted', 'post')} {late} for closed days as prior-period.")
    if result.restated:
        awards = counted(result.restated, "later jackpot award")
        lines.append(f"{did('Restated', 'restate')} {awards}.")
    if result.findings:
        raised = f"{did('Raised', 'raise')} {counted(result.findings, 'finding')}."
        lines.append(raised if result.dry_run else words(raised, " See: ", step("findings")))
    return lines
