"""What takes two people: corrections, acceptances, closes, and their approval."""

from collections.abc import Callable, Iterable
from datetime import datetime
from decimal import Decimal
from pathlib import Path
from typing import TYPE_CHECKING, Any, Unpack

from domain.calendar import parse_day
from domain.money import parse_cents
from domain.problems import refusal
from domain.signoff import sign_off
from domain.steps import parameter, words
from ledger.api.arguments import Ids, finding_filters, ids_of, optional_text
from ledger.session import Day, Days, FilePath, Session, period_of, today_of

if TYPE_CHECKING:
    from ledger.results import Outcome


class Correcting:
    """A part of the Ledger."""

    _session: Session

    def reverse(self, entry: str, *, reason: str, approved_by: str | None = None) -> "Outcome":
        """Book the mirror of an entry. A corrected one may then be imported."""
        return self._correct("reverse", reason, approved_by, name=entry)

    def reverse_hand(
        self, table: str, hand: str | int, day: Day, *, reason: str, approved_by: str | None = None
    ) -> "Outcome":
        with self._session.books() as books:
            entry = books.house.hand_entry(table, hand, day)
        return self.reverse(entry, reason=reason, approved_by=approved_by)

    def adjust(
        self,
        source: str,
        target: str,
        amount: Decimal | str | int,
        *,
        ref: str | int,
        reason: str,
        approved_by: str | None = None,
        day: Day | None = None,
        at: str | datetime | None = None,
        finding: str | None = None,
    ) -> "Outcome":
        """Record chips that really moved: now, at a time, or after a gaming day's last hand."""
        return self._correct(
            "adjust",
            reason,
            approved_by,
            source=source,
            target=target,
            cents=parse_cents(amount),
            finding=finding,
            ref=str(ref),
            day=None if day is None else parse_day(day),
            at=optional_text(at),
        )

    def resolve(
        self, ids: str | Iterable[str], *, reason: str, approved_by: str | None = None
    ) -> "Outcome":
        """Close findings by id."""
        named = [ids] if isinstance(ids, str) else list(ids)
        return self._correct("resolve", reason, approved_by, ids=named)

    def resolve_matching(
        self,
        *,
        reason: str,
        approved_by: str | None = None,
        table: str | None = None,
        kind: str | None = None,
        player: str | None = None,
        hand: str | int | None = None,
        dealer: str | None = None,
        min_cost: Decimal | str | int | None = None,
        **days: Unpack[Days],
    ) -> "Outcome":
        """Close every open finding that passes the filters."""
        period = period_of(days)
        filters = finding_filters(
            hand, min_cost, table=table, kind=kind, player=player, dealer=dealer
        )
        return self._correct(
            "resolve-matching", reason, approved_by, first=period.first, last=period.last, **filters
        )

    def write_off(
        self, ref: str | int, *, reason: str, approved_by: str | None = None, day: Day | None = None
    ) -> "Outcome":
        """Book what is outstanding on a marker as bad debt: now, or on a gaming day."""
        when = None if day is None else parse_day(day)
        return self._correct("write-off", reason, approved_by, ref=str(ref), day=when)

    def accept(
        self, ids: str | Iterable[str], *, reason: str, approved_by: str | None = None
    ) -> "Outcome":
        """Answer rows of `status` by id. An acceptance lapses if its row's figure changes."""
        named = [ids] if isinstance(ids, str) else list(ids)
        return self._correct("accept", reason, approved_by, ids=named)

    def retire(self, table: str, *, reason: str, approved_by: str | None = None) -> "Outcome":
        """Take a table out of use, once its tray and jackpot are empty."""
        return self._correct("retire", reason, approved_by, name=table)

    def merge_players(
        self,
        player: str,
        into: str,
        *,
        reason: str,
        approved_by: str | None = None,
        is_new: bool = False,
    ) -> "Outcome":
        """Make two ids one person in every report. `is_new` admits an `into` who never played."""
        return self._correct(
            "merge-players", reason, approved_by, player=str(player), into=str(into), is_new=is_new
        )

    def mark_filed(
        self, item: str, *, ref: str, reason: str | None = None, approved_by: str | None = None
    ) -> "Outcome":
        """Close a worklist's item, until its amount changes. `ref` says where the form is."""
        return self._correct("mark-filed", reason, approved_by, item=item, ref=str(ref))

    def accept_clock(self, *, reason: str, approved_by: str | None = None) -> "Outcome":
        """Vouch for this machine's clock, where it is far from the log's last recording time."""
        return self._correct("accept-clock", reason, approved_by)

    def close_day(
        self,
        day: Day,
        *,
        approved_by: str | None = None,
        accept_variances: bool = False,
        reason: str | None = None,
        through: bool = False,
        accept: str | Iterable[str] = (),
        confirm: Callable[[str], bool] | None = None,
    ) -> "Outcome":
        """Sign a day off: post its over/short, empty its boxes, and freeze its figures.

        `through` closes the open days before it too. `accept` names rows of `status` to accept
        first, under the same approval. `confirm` is asked before more than one day closes.
        """
        from ledger.commands.days.closing import doubt_about_closing

        day = parse_day(day)
        named = [accept] if isinstance(accept, str) else list(accept)
        if (accept_variances or named) and reason is None:
            raise refusal("accepting a row needs a reason", words("Add ", parameter("reason"), "."))
        if confirm:
            with self._session.books() as books:
                doubt = doubt_about_closing(books, day, today_of(books), through=through)
            if doubt and not confirm(doubt):
                raise refusal("nothing was closed", "Check the date.")
        return self._correct(
            "close-day",
            reason,
            approved_by,
            day=day,
            accept_variances=accept_variances,
            through=through,
            accept=named,
        )

    def reopen_day(self, day: Day, *, reason: str, approved_by: str | None = None) -> "Outcome":
        """Open a closed day again, and every later one, as if they had never been closed."""
        return self._correct("reopen-day", reason, approved_by, day=parse_day(day))

    def approve(self, request: Ids, *, dry_run: bool = False) -> "Outcome":
        """Sign one request or several, and book all of them or none.

        A request is booked only if its figures are still those that were asked for.
        """
        from ledger.commands.approvals.deciding import approve

        return approve(self._session, ids_of(request), dry_run=dry_run)

    def decline(self, request: Ids, *, reason: str | None = None) -> "Outcome":
        """End one request or several, and book nothing."""
        from ledger.commands.approvals.deciding import decline

        return decline(self._session, ids_of(request), sign_off("", reason, None).reason)

    def recover_staff(self, house_file: FilePath, *, reason: str) -> "Outcome":
        """Ask, with one of their keys, that the file's staff replace those whose keys are lost."""
        from ledger.commands.approvals.house import ask_for_recovery

        return ask_for_recovery(self._session, Path(house_file), reason)

    def _correct(
        self, name: str, reason: str | None, approved_by: str | None, /, **arguments: Any
    ) -> "Outcome":
        from ledger.commands.approvals.correcting import correct

        return correct(self._session, name, reason, approved_by, arguments)
