"""The drill-down: the pages of an entry, a player, a place, a fund and a dealer; and search."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from typing import Any, NamedTuple

from flask import Blueprint, abort, redirect, render_template, request
from flask.typing import ResponseReturnValue

from cli.web import links
from cli.web.catalogue import views
from cli.web.here import here
from cli.web.links import Button, Row
from cli.web.periods import Span
from cli.web.sheets import PageSubject, ReportSheet, sheet_of
from ledger.frontend import ACTIONS, approval_words, entry_kinds, person_words

screen = Blueprint("subjects", __name__)
_ROWS_OF_A_PART = 50
_KINDS_OF_SUBJECT = ("player", "dealer", "fund", "table")


class SubjectPart(NamedTuple):
    """One report on a subject's page."""

    title: str
    sheet: ReportSheet
    address: str  # of the whole report
    is_charted: bool


@screen.get("/entry")
def entry() -> ResponseReturnValue:
    story = here().ledger.show(request.args.get("id", ""), as_of=here().as_of)
    return render_template(
        "entry.html",
        story=story,
        actions=ACTIONS,
        can_be_reversed=story.status in ("live", "void") and story.kind in entry_kinds(),
        person_words=person_words,
        approval_words=approval_words,
    )


@screen.get("/player")
def player() -> ResponseReturnValue:
    name = _name()

    def parts(span: Span) -> Iterator[SubjectPart]:
        statement = _part("Statement", "statement", span, player=name)
        yield _part("In all", "balances", span, _naming("player", name), of="players")
        yield statement
        yield _part("Markers", "markers", span, player=name)
        yield _part("Findings", "findings", span, player=name)

    return _page("Player", name, parts, player=name)


@screen.get("/dealer")
def dealer() -> ResponseReturnValue:
    name = _name()

    def parts(span: Span) -> Iterator[SubjectPart]:
        own = _naming("dealer", name)
        yield _part("Hands and mistakes", "dealers", span, own)
        yield _part("Players overpaid", "dealers", span, own, pairs=True)
        yield _part("Tips", "tips", span, own)
        yield _part("Findings", "findings", span, dealer=name)

    return _page("Dealer", name, parts, dealer=name)


@screen.get("/fund")
def fund() -> ResponseReturnValue:
    name = _name()

    def parts(span: Span) -> Iterator[SubjectPart]:
        yield _part("In all", "balances", span, of="jackpots", table=name)
        yield _part("Roll-forward", "jackpots", span, table=name)

    return _page("Jackpot fund", name, parts, jackpot=name)


@screen.get("/place")
def place() -> ResponseReturnValue:
    name, then = _name(), here().then
    if name in then.funds and name not in then.tables:
        return fund()
    is_cage = name in then.cages

    def is_own_account(row: Row) -> bool:
        return str(row["account"]).endswith(f":{name}")

    def parts(span: Span) -> Iterator[SubjectPart]:
        if is_cage:
            yield _part("Holdings", "cage", span, cage=name)
        else:
            yield _part("Takings", "master", span, is_charted=True, table=name)
        yield _part("Its accounts", "trial-balance", span, is_own_account)
        if span.day:
            yield _part("Counts", "reconcile", span, table=name)
        if not is_cage:
            yield _part("Findings", "findings", span, table=name)
        if span.day:
            yield _part("Entries", "entries", span, table=name)

    return _page(
        "Cage" if is_cage else "Table", name, parts, **{"cage" if is_cage else "table": name}
    )


@screen.get("/search")
def search() -> ResponseReturnValue:
    page, text = here(), request.args.get("q", "").strip()
    found = page.ledger.search(text, as_of=page.as_of)
    pages = [
        Button(view.title, links.report(view.name))
        for view in views().values()
        if len(text) > 2 and text.casefold() in f"{view.name} {view.title}".casefold()
    ]
    if len(found) == 1 and not pages:
        return redirect(links.of_figures(found.rows[0], {}))
    return render_template("search.html", text=text, sheet=sheet_of(found, {}), pages=pages)


def _name() -> str:
    return request.args.get("name", "").strip() or abort(404)


def _naming(column: str, name: str) -> Callable[[Row], bool]:
    return lambda row: str(row[column]).casefold() == name.casefold()


def _part(
    title: str,
    view: str,
    span: Span,
    only: Callable[[Row], bool] | None = None,
    *,
    is_charted: bool = False,
    **values: Any,
) -> SubjectPart:
    drawn = views()[view].draw(here().ledger, **values, **span.scope, as_of=here().as_of)
    if only:  # the notes and the totals would be about the rows that are left out
        columns = [replace(column, totalled=False) for column in drawn.columns]
        drawn = replace(drawn, columns=columns, rows=list(filter(only, drawn)), notes=())
    name = _name()
    own = [links.of_name(kind, {kind: name}, span.address) for kind in _KINDS_OF_SUBJECT]
    subject = PageSubject(name, list(filter(None, own)), _details_of(name, span))
    sheet = sheet_of(drawn, span.address, rows=_ROWS_OF_A_PART, subject=subject)
    return SubjectPart(title, sheet, links.report(view, **values, **span.address), is_charted)


def _details_of(name: str, span: Span) -> str:
    """The report that lists what makes up this subject's figures."""
    view, option = {
        "subjects.player": ("statement", "player"),
        "subjects.dealer": ("findings", "dealer"),
        "subjects.fund": ("statement", "jackpot"),
    }.get(request.endpoint or "", ("entries", "table"))
    return links.report(view, **{option: name}, **span.address)


def _page(
    kind: str, name: str, parts: Callable[[Span], Iterable[SubjectPart]], **option: str
) -> ResponseReturnValue:
    span = Span.asked()
    with here().ledger.snapshot():
        drawn = list(parts(span))
    more = [
        Button(view.title, links.report(view.name, **option, **span.address))
        for view in views().values()
        if all(map(view.takes, option)) and (view.covers != "day" or span.day)
        if not any(field.is_required and field.name not in option for field in view.fields)
    ]
    if kind == "Table" and name in here().then.funds:
        more.append(
            Button("Its jackpot", links.of_name("fund", {"fund": name}, span.address) or "")
        )
    return render_template(
        "subject.html", kind=kind, name=name, span=span, reports=drawn, more=more
    )
