"""The audit report as one page that fetches nothing."""

from __future__ import annotations

from base64 import b64encode
from functools import cache
from hashlib import sha256
from importlib.resources import files
from inspect import getmembers, isfunction
from typing import TYPE_CHECKING

from jinja2 import ChoiceLoader, Environment, PackageLoader, PrefixLoader, StrictUndefined
from markupsafe import Markup

from domain.rules.status.kinds import tally_of
from ledger.formats.page import charts, wording
from ledger.formats.text import counted

if TYPE_CHECKING:
    from projections.reports.audit_page.page import AuditPage

MOST_BYTES = 4_800_000  # small enough to send by e-mail
_STYLES = ("page.css", "figures.css", "findings.css", "print.css")
_SCRIPTS = ("findings.js", "scrolling.js")


def page_bytes(page: AuditPage) -> bytes:
    """The page in UTF-8. Were it to pass MOST_BYTES, it lists fewer findings and says so."""
    listed = len(page.findings.listed)
    while len(content := _render(page, listed)) > MOST_BYTES and listed:
        listed = listed * MOST_BYTES // len(content) * 19 // 20
    return content


def _render(page: AuditPage, findings_listed: int) -> bytes:
    style = "".join(map(page_asset, _STYLES)) + _footer(page)
    script = "".join(map(page_asset, _SCRIPTS))
    # Only this very style and script may run, whatever an id holds, and nothing may be fetched.
    policy = (
        f"default-src 'none'; style-src {_hash(style)}; script-src {_hash(script)};"
        " img-src data:; base-uri 'none'; form-action 'none'"
    )
    template = _environment().get_template("page.html")
    return template.render(
        page=page,
        findings=page.findings.first(findings_listed),
        policy=policy,
        style=Markup(style),
        script=Markup(script),
    ).encode()


def _footer(page: AuditPage) -> str:
    """Ties each printed sheet to its log. No user's text goes here, where nothing is escaped."""
    text = f"{page.period} · log position {page.source.position:,} · root {page.source.root[:16]}…"
    return f'@page {{ @bottom-left {{ content: "{text}"; }} }}\n'


def page_asset(name: str) -> str:
    return (files(__name__) / "assets" / name).read_text(encoding="utf-8")


def _hash(text: str) -> str:
    return f"'sha256-{b64encode(sha256(text.encode()).digest()).decode()}'"


@cache
def _environment() -> Environment:
    environment = Environment(
        loader=PackageLoader(__name__),
        autoescape=True,
        undefined=StrictUndefined,
        finalize=wording.harmless,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    _add_filters(environment)
    return environment


def share_page_parts(environment: Environment) -> None:
    """Give another front end's templates this page's filters and charts, and its own as page/…"""
    shared = PrefixLoader({"page": PackageLoader(__name__)})
    environment.loader = ChoiceLoader([shared, *filter(None, [environment.loader])])
    _add_filters(environment)


def _add_filters(environment: Environment) -> None:
    environment.filters.update(getmembers(wording, isfunction), counted=counted)
    environment.tests["shortened"] = lambda note: note.startswith("Shortened")
    environment.globals.update(charts=charts, tally_of=tally_of)
