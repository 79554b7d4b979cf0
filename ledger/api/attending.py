"""For a person at a screen: finding things, keying counts, and looking before confirming."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from copy import copy
from pathlib import Path
from typing import TYPE_CHECKING, Self

from domain.calendar import parse_day
from domain.signoff import storable
from ledger.api.arguments import ids_of
from ledger.session import Day, Moment, Session, today_of
from projections.report import Report

if TYPE_CHECKING:
    from ledger.commands.importing.keying import PlaceCount
    from ledger.files.keys import PrivateKey
    from ledger.results import ImportResult, Outcome, Proposal
    from projections.reports.lookup.count_form import CountForm
    from projections.reports.lookup.outline import Outline


class Attending:
    """A part of the Ledger."""

    _session: Session

    @contextmanager
    def snapshot(self) -> Iterator[None]:
        """Every call inside this block reads the books as they stood when it began."""
        with self._session.db.reading():
            yield

    def outline(self, *, as_of: Moment | None = None) -> "Outline":
        """The casino's places and staff by name, and which of its days are open."""
        from projections.reports.lookup.outline import outline

        with self._session.books(as_of) as books:
            return outline(books, today_of(books, as_of))

    def search(self, text: str, *, as_of: Moment | None = None) -> Report:
        """The days, places, people, entries and findings that a name, a ref or an amount fits."""
        from projections.reports.lookup.search import search_report

        with self._session.books(as_of) as books:
            return search_report(books, text)

    def count_form(self, day: Day, shift: str | None = None) -> "CountForm":
        """What there is to count, and in which denominations. It shows no expected figure."""
        from projections.reports.lookup.count_form import blank_count_form

        with self._session.books() as books:
            return blank_count_form(books, parse_day(day), shift)

    def book_counts(
        self,
        day: Day,
        counts: "Mapping[str, PlaceCount]",
        *,
        shift: str | None = None,
        counted_by: str = "",
        verified_by: str = "",
        source: str = "api",
    ) -> "ImportResult":
        """Book the counts of tables, funds and cages together, all or nothing.

        `{"CD1": {"closer": {"$5": 200, "$25": 80}, "drop": {"total": "900"}}}` gives the closer in
        pieces and the drop as one amount. A table that did not open is given as None.
        """
        from ledger.commands.importing.keying import book_counts

        signers = {"counted_by": counted_by, "verified_by": verified_by}
        heading = {"day": parse_day(day), "shift": shift or "", **signers}
        return book_counts(self._session, heading, counts, storable(source, "source"))

    def preview(self, act: "Callable[[Self], Outcome]") -> "Proposal":
        """What a correction, a close or an approval would book. Nothing is stored.

        `act` makes that one call on the ledger that it is given.
        """
        from ledger.commands.approvals.previewing import preview

        return preview(self._session, lambda session: act(self._with(session)))

    def confirm(self, act: "Callable[[Self], Outcome]", seen: str | Iterable[str]) -> "Outcome":
        """Make the call, or raise Stale if it books other figures than its preview showed.

        `seen` is the preview's `figures`.
        """
        from ledger.commands.approvals.previewing import confirm

        return confirm(self._session, lambda session: act(self._with(session)), ids_of(seen))

    @staticmethod
    def unlock_key(content: bytes, passphrase: str = "", *, name: str = "key") -> "PrivateKey":
        """Open the content of a .key file in memory, to give to a Ledger as `sign_with`."""
        from ledger.files.keys import private_key_in

        return private_key_in(content, Path(name), lambda _: passphrase)

    def _with(self, session: Session) -> Self:
        twin = copy(self)
        twin._session = session
        return twin
