"""Loads the login behind each booking, and whether its approval was typed or signed."""

from bisect import bisect_right
from functools import cached_property
from operator import attrgetter

from domain.booking import Booking
from domain.rules.review.authorship import Approval, Authorship, differing_login
from projections.models.authors import LoginRow, SignedStretch, all_logins, signed_stretches
from projections.models.days import Close
from projections.store.database import Database

_FIRST = attrgetter("first_position")


class Authors:
    """Make one for a whole report. It asks the database twice at most."""

    def __init__(self, db: Database) -> None:
        self._db = db

    def of(self, booking: Booking) -> Authorship:
        return self.at(booking.position, booking.heading.by, booking.heading.approved_by)

    def of_close(self, close: Close) -> Authorship:
        """Nobody approves an automatic close, so it names whoever gave the standing instruction."""
        made = self.at(close.position, close.recorded_by, close.approved_by)
        if close.is_automatic:
            return made._replace(approved_by=close.instructed_by, approval="standing")
        return made

    def load(self) -> "Authors":
        """Ask the database now, for a listing that goes on after its transaction has ended."""
        _ = self._logins, self._signed
        return self

    def at(self, position: int, by: str, approved_by: str | None = None) -> Authorship:
        approval = self.approval(position, approved_by)
        return Authorship(by, self.login(position, by), approved_by, approval)

    def login(self, position: int, by: str) -> str | None:
        """The login that `by` used, where it differs from that name.

        A signed correction is written by its approver, but is in the name of the one who asked.
        """
        signed = self._signed_stretch(position)
        after = bisect_right(self._logins, signed.asked_at if signed else position, key=_FIRST)
        return differing_login(by, self._logins[after - 1].login if after else None)

    def approval(self, position: int, approved_by: str | None) -> Approval | None:
        if not approved_by:
            return None
        return "signed" if self._signed_stretch(position) else "typed"

    def _signed_stretch(self, position: int) -> SignedStretch | None:
        after = bisect_right(self._signed, position, key=_FIRST)
        is_inside = after and position < self._signed[after - 1].approved_at
        return self._signed[after - 1] if is_inside else None

    @cached_property
    def _logins(self) -> list[LoginRow]:
        return all_logins(self._db)

    @cached_property
    def _signed(self) -> list[SignedStretch]:
        return signed_stretches(self._db)
