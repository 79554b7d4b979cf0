"""One running desk: how it was started, and the browsers that have been let in."""

import secrets
import shutil
import threading
import time
from collections.abc import Callable, Collection
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from werkzeug.datastructures import MultiDict

from ledger import Ledger

if TYPE_CHECKING:
    from ledger.frontend import PrivateKey

_MOST_VISITS = 1_000


def new_secret() -> str:
    return secrets.token_urlsafe(24)


class Message(NamedTuple):
    """What the next page says about a form that has just been booked."""

    lines: list[str]
    warnings: list[str]


class HeldForm(NamedTuple):
    """A form that was sent after its person had been signed out for being idle."""

    path: str
    typed: MultiDict[str, str]


@dataclass
class Visit:
    """One browser. None of this is ever written to disk, or sent in a cookie."""

    last_seen: float
    id: str = field(default_factory=new_secret)
    form_token: str = field(default_factory=new_secret)
    name: str = ""  # who signed in, or the name that was last typed where there are no staff
    key: "PrivateKey | None" = None
    messages: list[Message] = field(default_factory=list)
    held: HeldForm | None = None
    uploads: dict[str, Path] = field(default_factory=dict)  # each one's folder
    answered: dict[str, str] = field(default_factory=dict)  # each form sent, and where that led
    one_form_at_a_time: threading.Lock = field(default_factory=threading.Lock)

    def forget_upload(self, upload: str) -> None:
        if folder := self.uploads.pop(upload, None):
            shutil.rmtree(folder, ignore_errors=True)

    def sign_out(self) -> None:
        self.key = None
        self.messages.clear()
        for upload in list(self.uploads):
            self.forget_upload(upload)


@dataclass
class Desk:
    open_ledger: Callable[..., Ledger]  # takes a Ledger's keyword arguments
    hosts: Collection[str]  # what a request's Host header may be
    folder: Path  # private, for files that wait between their preview and their booking
    is_read_only: bool = False
    is_tls: bool = False
    serves_other_machines: bool = False
    idle_seconds: float = 15 * 60
    clock: Callable[[], float] = time.time  # unlike a monotonic one, it runs while a laptop sleeps
    token: str = field(default_factory=new_secret)
    # A browser sends a host's cookies to all of its ports, so each desk's has a name of its own.
    cookie: str = field(default_factory=lambda: f"desk-{secrets.token_hex(4)}")
    _visits: dict[str, Visit] = field(default_factory=dict)
    _lock: threading.Lock = field(default_factory=threading.Lock)

    def visit(self, visit_id: str) -> Visit | None:
        self.sign_out_the_idle()
        return self._visits.get(visit_id)

    def new_visit(self) -> Visit:
        with self._lock:
            if len(self._visits) >= _MOST_VISITS:
                oldest = min(self._visits.values(), key=lambda v: (bool(v.key), v.last_seen))
                self._visits.pop(oldest.id).sign_out()
            visit = Visit(self.clock())
            self._visits[visit.id] = visit
            return visit

    def sign_out_the_idle(self) -> None:
        since = self.clock() - self.idle_seconds
        with self._lock:
            for visit in self._visits.values():
                if visit.key and visit.last_seen < since:
                    visit.sign_out()
