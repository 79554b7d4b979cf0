"""The request in hand: who is asking, about which moment, and the Ledger that answers."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any
from urllib.parse import quote, urlencode

from flask import current_app, g, redirect, request, url_for
from werkzeug import Response
from werkzeug.datastructures import MultiDict

from cli.web.desk import Desk, Message, Visit
from ledger import Ledger, LedgerError, Outcome, Stale
from ledger.frontend import Outline, counted, refusal

_OWN_PATH = re.compile(r"/(?!/)[!-\[\]-~]*")  # a browser reads // and /\ as another site


@dataclass
class Here:
    desk: Desk
    visit: Visit
    ledger: Ledger  # it holds no key
    now: Outline
    then: Outline  # the same as `now`, unless the page is as of an earlier moment
    as_of: str | None = None
    notices: list[str] = field(default_factory=list)
    typed: MultiDict[str, str] = field(default_factory=MultiDict)  # what the page's form holds

    @property
    def may_write(self) -> bool:
        return not (self.desk.is_read_only or self.as_of)

    def writer(self) -> Ledger:
        """A Ledger that books in this person's name, and signs with their key if they have one."""
        if key := self.visit.key:
            return self.desk.open_ledger(by=self.visit.name, sign_with=key)
        if self.now.staff:
            raise refusal("you have just been signed out", "Sign in, and send the form again.")
        if not (name := self.typed.get("by", "").strip()):
            raise refusal("your name is missing", "Type it, since it is kept with the entry.")
        ledger, self.visit.name = self.desk.open_ledger(by=name), name
        return ledger

    def take_messages(self) -> list[Message]:
        messages, self.visit.messages = self.visit.messages, []
        return messages

    def done(self, lines: Iterable[str], address: str, warnings: Iterable[str] = ()) -> Response:
        """Go on to another page, so that reloading does not send the form again."""
        self.visit.messages.append(Message(list(lines), list(warnings)))
        return redirect(address, 303)


def the_desk() -> Desk:
    desk: Desk = current_app.extensions["desk"]
    return desk


def here() -> Here:
    found: Here = g.here
    return found


def to(endpoint: str, /, **values: Any) -> str:
    """A page's address. It stays at the moment that this page is as of."""
    return url_for(endpoint, **{"as_of": request.args.get("as_of") or None, **values})


def this_page(**changes: Any) -> str:
    """This page's address with some of its parameters changed. None takes one out."""
    kept = {name: values for name, values in request.args.lists() if name not in ("token", "_")}
    given = {name: value for name, value in (kept | changes).items() if value is not None}
    query = MultiDict({name: v if isinstance(v, list) else [v] for name, v in given.items()})
    text = urlencode(list(query.items(multi=True)))
    return quote(request.path) + (f"?{text}" if text else "")


def way_back() -> str:
    """The page that led here. It is never another site's."""
    address = request.args.get("back", "")
    return address if _OWN_PATH.fullmatch(address) else "/"


def status_of(error: LedgerError | None) -> int:
    if error is None:
        return 200
    return 409 if isinstance(error, Stale) else {2: 422, 4: 503}.get(error.exit_code, 500)


def lines_of(outcome: Outcome) -> list[str]:
    lines = str(outcome.summary).split("\n")
    if outcome.restated:
        lines.append(f"Restated {counted(outcome.restated, 'later jackpot award')}.")
    return lines
