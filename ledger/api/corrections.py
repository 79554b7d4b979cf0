"""Reversals, adjustments, resolutions and sign-offs. Nothing is ever edited."""

from collections.abc import Iterable
from datetime import datetime
from decimal import Decimal

from domain.calendar import Period, parse_day
from domain.money import parse_cents
from domain.problems import refusal
from ledger.api.session import Day, Session, hand_entry
from ledger.booking.signoff import sign_correction, sign_off
from ledger.results import Outcome


class Corrections(Session):
    def reverse(self, entry: str, *, reason: str, approved_by: str) -> Outcome:
        """Book the mirror of an entry. A corrected one may then be imported."""
        from ledger.booking.reversing import reverse

        signoff = sign_correction(self._by, reason, approved_by)
        with self._writer() as writer:
            done = reverse(writer, entry, signoff)
        return writer.outcome(*done)

    def reverse_hand(
        self, table: str, hand: str | int, day: Day, *, reason: str, approved_by: str
    ) -> Outcome:
        with self._books() as books:
            entry = hand_entry(books, table, hand, day)
        return self.reverse(entry, reason=reason, approved_by=approved_by)

    def adjust(
        self,
        source: str,
        target: str,
        amount: Decimal | str | int,
        *,
        ref: str | int,
        reason: str,
        approved_by: str,
        day: Day | None = None,
        at: str | datetime | None = None,
    ) -> Outcome:
        """Record chips that really moved: now, at a time, or after a gaming day's last hand."""
        from domain.events import ChipsMoved
        from ledger.booking.adjusting import adjust

        if day is not None and at is not None:
            raise refusal("a day and a time were both given", "Give --day or --at.")
        signoff = sign_correction(self._by, reason, approved_by)
        move = ChipsMoved(source=source, target=target, amount=parse_cents(amount))
        with self._writer() as writer:
            moment = None if at is None else writer.house.casino.calendar.parse_time(at)
            done = adjust(
                writer, move, str(ref), moment if day is None else parse_day(day), signoff
            )
        return writer.outcome(*done)

    def resolve(
        self, ids: str | Iterable[str], *, reason: str, approved_by: str | None = None
    ) -> Outcome:
        """Close findings by id."""
        from ledger.booking.resolving import findings_named, resolve

        signoff = sign_off(self._by, reason or "", approved_by)
        with self._writer() as writer:
            findings = findings_named(writer, [ids] if isinstance(ids, str) else list(ids))
            summary = resolve(writer, findings, signoff)
        return writer.outcome(summary)

    def resolve_matching(
        self,
        *,
        reason: str,
        approved_by: str | None = None,
        day: Day | None = None,
        first: Day | None = None,
        last: Day | None = None,
        table: str | None = None,
        kind: str | None = None,
        player: str | None = None,
        hand: str | int | None = None,
    ) -> Outcome:
        """Close every open finding that passes the filters."""
        from ledger.booking.resolving import resolve
        from projections.findings import select_findings

        signoff, period = sign_off(self._by, reason or "", approved_by), Period.of(day, first, last)
        with self._writer() as writer:
            findings = select_findings(
                writer.books, period, table=table, kind=kind, player=player, hand=hand
            )
            summary = resolve(writer, findings, signoff)
        return writer.outcome(summary)

    def retire(self, table: str, *, reason: str, approved_by: str) -> Outcome:
        """Take a table out of use, once its tray and jackpot are empty."""
        from ledger.booking.retiring import retire

        signoff = sign_correction(self._by, reason, approved_by)
        with self._writer() as writer:
            done = retire(writer, table, signoff)
        return writer.outcome(*done)

    def close_day(
        self,
        day: Day,
        *,
        approved_by: str,
        accept_variances: bool = False,
        reason: str | None = None,
    ) -> Outcome:
        """Sign a day off: post its over/short, empty its boxes, and freeze its figures."""
        from ledger.booking.closing import close_day

        if accept_variances and reason is None:
            raise refusal("--accept-variances needs a reason", "Add --reason.")
        signoff = sign_off(self._by, reason, approved_by or "")
        with self._writer() as writer:
            done = close_day(writer, parse_day(day), signoff, accept_variances=accept_variances)
        return writer.outcome(*done)
