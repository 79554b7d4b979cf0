"""The Ledger: one method a command, each handing over to the part that does the work.

A method loads its part when it is called, unless the everyday reports need it. Loading them all,
with pydantic, cryptography and the readers, would more than double a report's start-up.
"""

import getpass
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import nullcontext
from datetime import datetime
from decimal import Decimal
from functools import partial
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal, Self, Unpack

from domain.calendar import Period, parse_day
from domain.money import parse_cents
from domain.problems import Problem, one_of, refusal
from domain.signoff import sign_off, storable
from domain.steps import parameter, words
from ledger.formats.command_line import with_commands
from ledger.log.targets import connect
from ledger.progress import Progress
from ledger.session import Day, Days, FilePath, Moment, Scope, Session, period_of, today_of
from projections.books import Books
from projections.report import Report, Value
from projections.reports import only_table, report_named
from projections.reports.accounts.balances import BALANCES
from projections.reports.days.listing import days_report
from projections.reports.days.reconciliation import Reconciliation, reconcile
from projections.reports.days.status import status_report
from projections.reports.entries.listing import entries_report
from projections.reports.review.findings import findings_report, list_findings
from projections.status.survey import Survey

if TYPE_CHECKING:
    from eventsourcing.application import Application

    from ledger.audit.results import LogState, Receipt, Verification
    from ledger.export import Export
    from ledger.nightly.results import Night
    from ledger.results import ImportResult, Outcome
    from ledger.simulation.result import Simulation
    from projections.reports.audit_page.page import AuditPage
    from projections.reports.entries.hand_story import HandStory

_MOST_WAIT_SECONDS = 86_400
Ids = str | int | Iterable[str | int]


class Ledger:
    """A casino's ledger, in a SQLite file or on a PostgreSQL server.

    Each call is one transaction. A call that writes is durable when it returns, stores nothing
    when it raises Refused, and is harmless to repeat.
    """

    def __init__(
        self,
        target: FilePath = "pitledger.db",
        *,
        schema: str | None = None,
        by: str | None = None,
        wait: float = 60,
        notify: Callable[[str], None] | None = None,
        progress: Progress | None = None,
        replay: bool = False,
        sign_with: FilePath | None = None,
        passphrase: str | Callable[[Path], str | None] | None = None,
    ) -> None:
        """Nothing is opened until the first call.

        `by` is recorded with each write, and defaults to the login name. A writer queues for up
        to `wait` seconds. `notify` hears notices, and `progress` how far long work has come.
        With `replay`, each report is drawn from the events alone, and trusts no stored figure.
        Where there are staff, corrections are asked for and approved with the key `sign_with`.
        A sealed key's `passphrase` is text, or a function that is asked with the key's path.
        """
        if not 0 <= wait <= _MOST_WAIT_SECONDS:
            raise refusal(f"--wait cannot be {wait}", f"Give 0 to {_MOST_WAIT_SECONDS} seconds.")
        db = connect(target, schema)
        db.wait_seconds, db.notify = wait, notify
        name = storable(_login_name() if by is None else by, parameter("by"))
        unseal = passphrase if callable(passphrase) else lambda _: passphrase
        self._session = Session(
            db, name, notify or _ignore, progress or _ignore, replay, _path(sign_with), unseal
        )

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self._session.db.close()

    @property
    def position(self) -> int:
        """The position of the last event in the log."""
        with self._session.db.reading() as head:
            return head.position

    @staticmethod
    def template(
        folder: FilePath = ".", form: Literal["csv", "xlsx"] = "csv", *, cage: bool = False
    ) -> list[Path]:
        """Write empty sheets and a house file to start from."""
        from ledger.reading.templates import write_templates

        return write_templates(Path(folder), form, cage=cage)

    def setup(
        self,
        house_file: FilePath,
        *,
        applies_from: str | datetime | None = None,
        until: Day | None = None,
        reason: str | None = None,
        approved_by: str | None = None,
    ) -> "Outcome":
        """Create the ledger, or record how the house file differs from it."""
        from ledger.commands.approvals.house import set_up

        dates = {
            "applies_from": _text(applies_from),
            "until": None if until is None else parse_day(until),
        }
        return set_up(self._session, Path(house_file), reason, approved_by, **dates)

    def import_files(
        self,
        paths: FilePath | Iterable[FilePath],
        *,
        dry_run: bool = False,
        rejects: FilePath | None = None,
        rebook: bool = False,
        reason: str | None = None,
        approved_by: str | None = None,
        decimal_mark: str | None = None,
        date_order: str | None = None,
        encoding: str | None = None,
        sheet: str | None = None,
        dates: str | None = None,
        expect_total: str | int | Decimal | None = None,
        hidden_rows: str | None = None,
        struck_out_rows: str | None = None,
    ) -> "ImportResult":
        """Book play logs and count sheets, all or nothing.

        Given `rejects`, the entries that cannot be booked go to that file and the rest are booked.
        """
        from ledger.commands.importing.importing import import_files
        from ledger.reading import ReadOptions

        options = ReadOptions(
            decimal_mark, date_order, encoding, sheet, dates, hidden_rows, struck_out_rows
        )
        signoff = sign_off(self._session.by, reason, approved_by)
        if rebook and self._session.sign_with and not dry_run:
            from ledger.commands.approvals.rebooking import ask_to_rebook

            if rejects is not None or expect_total is not None:
                cause = "a request to rebook takes neither --keep-going nor --expect-total"
                raise refusal(cause, "Import with those first, and without --rebook.")
            return ask_to_rebook(self._session, _paths(paths), options, signoff)
        return import_files(
            self._session,
            _paths(paths),
            options,
            signoff,
            dry_run=dry_run,
            rejects=_path(rejects),
            rebook=rebook,
            expect_total=expect_total,
        )

    def book(self, rows: Iterable[Mapping[str, object]], *, source: str = "api") -> "ImportResult":
        """Book whole hands and slips, or counts, from dicts keyed like a file's columns."""
        from ledger.commands.importing.importing import book_rows

        return book_rows(self._session, rows, storable(source, "source"))

    def rebuild(self) -> int:
        """Throw the read models away and replay the log. Returns the number of events."""
        from ledger.replay import rebuild

        with self._session.db.writing() as head:
            return rebuild(self._session.db, head, self._session.progress).position

    def follow(
        self,
        path: FilePath,
        *,
        stop: Callable[[], bool] = lambda: False,
        rejects: FilePath | None = None,
        set_aside: Callable[[Sequence[Problem]], None] | None = None,
        reason: str | None = None,
        approved_by: str | None = None,
        decimal_mark: str | None = None,
        date_order: str | None = None,
        encoding: str | None = None,
        dates: str | None = None,
    ) -> "ImportResult":
        """Commit each entry of a growing file or a pipe (`-` is stdin) as it ends.

        Runs until the pipe closes or `stop()` is true. Unlike other calls it is many transactions,
        and what it has committed stays if it raises. An entry that cannot be booked is added to
        `rejects`, and `set_aside` hears why; without `set_aside`, `notify` does.
        """
        from ledger.commands.importing.following import Follower, Listener
        from ledger.commands.importing.importing import check_rejects_path
        from ledger.reading import ReadOptions, Rejects

        options = ReadOptions(decimal_mark, date_order, encoding, dates=dates)
        signoff = sign_off(self._session.by, reason, approved_by)
        listener = Listener(stop, self._session.notify, set_aside or self._tell_set_aside)
        file = None
        if rejects is not None:
            check_rejects_path(Path(rejects), [Path(path)])
            file = Rejects(Path(rejects), live=True)
        with file or nullcontext():
            return Follower(self._session, signoff, file, listener).run(Path(path), options)

    def _tell_set_aside(self, problems: Sequence[Problem]) -> None:
        for problem in problems:
            self._session.notify(f"set aside: {problem}. {problem.remedy}")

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
            at=_text(at),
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
        filters = _finding_filters(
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

    def requests(self, *, decided_too: bool = False, **scope: Unpack[Scope]) -> Report:
        """The corrections that wait for a second signature."""
        from projections.reports.review.requests import requests_report

        return self._session.report(partial(requests_report, decided_too=decided_too), scope)

    def approve(self, request: Ids, *, dry_run: bool = False) -> "Outcome":
        """Sign one request or several, and book all of them or none.

        A request is booked only if its figures are still those that were asked for.
        """
        from ledger.commands.approvals.deciding import approve

        return approve(self._session, _ids(request), dry_run=dry_run)

    def decline(self, request: Ids, *, reason: str | None = None) -> "Outcome":
        """End one request or several, and book nothing."""
        from ledger.commands.approvals.deciding import decline

        return decline(self._session, _ids(request), sign_off("", reason, None).reason)

    def recover_staff(self, house_file: FilePath, *, reason: str) -> "Outcome":
        """Ask, with one of their keys, that the file's staff replace those whose keys are lost."""
        from ledger.commands.approvals.house import ask_for_recovery

        return ask_for_recovery(self._session, Path(house_file), reason)

    def reopen_day(self, day: Day, *, reason: str, approved_by: str | None = None) -> "Outcome":
        """Open a closed day again, and every later one, as if they had never been closed."""
        return self._correct("reopen-day", reason, approved_by, day=parse_day(day))

    def balances(
        self,
        of: Literal["players", "tables", "jackpots"],
        *,
        table: str | None = None,
        **scope: Unpack[Scope],
    ) -> Report:
        """Flows over the period, and balances at its end."""
        if of == "players" and table is not None:
            raise refusal("players' balances are not kept by table", "Leave --table out.")
        return self._session.report(only_table(BALANCES[one_of(of, list(BALANCES))], table), scope)

    def findings(
        self,
        *,
        statuses: str | Sequence[str] = ("open", "resolved"),
        table: str | None = None,
        kind: str | None = None,
        player: str | None = None,
        hand: str | int | None = None,
        dealer: str | None = None,
        min_cost: Decimal | str | int | None = None,
        **scope: Unpack[Scope],
    ) -> Report:
        """Broken rules, each with what was expected and what happened."""
        filters = _finding_filters(
            hand, min_cost, table=table, kind=kind, player=player, dealer=dealer
        )

        def draw(books: Books, period: Period) -> Report:
            return findings_report(
                list_findings(books, period, statuses=statuses, **filters), period
            )

        return self._session.report(draw, scope)

    def reconcile(
        self,
        day: Day,
        *,
        as_of: Moment | None = None,
        table: str | None = None,
        shift: str | None = None,
        problems: bool = False,
    ) -> Reconciliation:
        """One gaming day's books against its counts."""
        with self._session.books(as_of) as books:
            return reconcile(
                books,
                parse_day(day),
                today_of(books, as_of),
                table=table,
                shift=shift,
                problems=problems,
            )

    def status(self, *, table: str | None = None, **scope: Unpack[Scope]) -> Report:
        """Everything that needs a person, each with its id and the command to run next."""

        def draw(books: Books, period: Period) -> Report:
            return status_report(Survey(books, period, today_of(books, scope.get("as_of"))), table)

        return self._session.report(draw, scope)

    def investigate(
        self, day: Day, *, table: str | None = None, as_of: Moment | None = None
    ) -> Report:
        """The likely causes of each of a day's variances, in order, with their evidence."""
        from projections.investigation.report import investigation_report

        with self._session.books(as_of) as books:
            return with_commands(investigation_report(books, parse_day(day), table))

    def days(self, *, only_open: bool = False, **scope: Unpack[Scope]) -> Report:
        """Which gaming days are open, and what stands between each and its close."""
        return self._session.report(partial(days_report, only_open=only_open), scope)

    def entries(
        self, *, table: str | None = None, kind: str | None = None, **scope: Unpack[Scope]
    ) -> Report:
        """Hands, slips, counts and adjustments, with their ids."""
        return self._session.report(partial(entries_report, table=table, kind=kind), scope)

    def report(
        self,
        name: str,
        *,
        player: str | None = None,
        table: str | None = None,
        jackpot: str | None = None,
        per: str | Sequence[str] | None = None,
        day: Day | None = None,
        first: Day | None = None,
        last: Day | None = None,
        month: str | None = None,
        as_of: Moment | None = None,
        **options: Any,
    ) -> Report:
        """One of the accountant's reports. `journal` is the general ledger, as it is exported.

        A `statement` is of one `player`, `table` or `jackpot`. `revenue` is `per` any of table,
        game, shift, day and month, and takes a period to `compare` with.
        """
        scope = Scope(day=day, first=first, last=last, month=month, as_of=as_of)
        options |= {"player": player, "table": table, "jackpot": jackpot, "per": per}
        given = {key: value for key, value in options.items() if value is not None}
        return self._session.report(report_named(name, given).drawing(**given), scope)

    def save(self, report: Report, output: FilePath, *, form: str | None = None) -> None:
        """Write a report to a file, as a table, json, csv, excel-csv or xlsx.

        The format defaults to the one that the file's name ends in. No input is overwritten.
        """
        from ledger.export import save_report

        save_report(self._session, report, Path(output), form)

    def export(
        self,
        output: FilePath | None = None,
        *,
        form: str | None = None,
        summary: bool = False,
        opening: bool = False,
        no_opening: bool = False,
        **scope: Unpack[Scope],
    ) -> "Export":
        """The general-ledger journal, as hledger, beancount, csv, quickbooks, xero or aicpa."""
        from ledger.export import export

        options = {"summary": summary, "opening": opening, "no_opening": no_opening}
        return export(self._session, _path(output), form, scope, **options)

    def nightly(
        self,
        inbox: FilePath | None = None,
        reports: FilePath = "reports",
        *,
        close: bool = False,
        approved_by: str | None = None,
        key: FilePath | None = None,
        settle: float = 2,
        formats: Sequence[str] = ("csv",),
    ) -> "Night":
        """Import the inbox, verify, reconcile, close clean days, write reports and sign.

        Unlike other calls it is many transactions. Once it has begun, whatever stops it is told in
        the result's `exit_code` and `problems`, beside what was done. A new file must stand still
        for `settle` seconds. Each report is written in each of `formats`, beside the audit
        pages and each closed month's workbook.
        """
        from ledger.nightly.run import Plan, run_night

        plan = Plan(
            inbox=None if inbox is None else Path(inbox),
            reports=Path(reports),
            close=close,
            approved_by=sign_off(self._session.by, None, approved_by).approved_by,
            key=None if key is None else self._session.private_key(Path(key)),
            settle_seconds=settle,
            formats=formats,
        )
        return run_night(self, self._session, plan)

    def events(
        self,
        *,
        table: str | None = None,
        player: str | None = None,
        hand: str | int | None = None,
        types: str | Iterable[str] = (),
        entry: str | None = None,
        after: int = 0,
        **scope: Unpack[Scope],
    ) -> Iterator[Mapping[str, Value]]:
        """The log in order, a flat row an event, read as it is iterated.

        It ends where the log did at the call. Other calls may be made on the way.
        """
        from ledger.audit.listing import list_events
        from projections.facts.selection import Selection
        from projections.reports.entries.story import entry_named

        names = [types] if isinstance(types, str) else list(types)
        label = None if hand is None else str(hand)
        with self._session.snapshot() as snapshot:
            entry = None if entry is None else entry_named(snapshot.log.history, entry)
            selection = Selection(period_of(scope), table, label, player, names, entry, after)
            until = snapshot.position_of(scope.get("as_of"))
            return list_events(self._session.db, snapshot.today, selection, until)

    def hand(
        self, table: str, hand: str | int, day: Day, *, as_of: Moment | None = None
    ) -> "HandStory":
        """One hand: its play, its ruling, its postings and all that has happened to it since."""
        from projections.reports.entries.story import tell_hand

        with self._session.snapshot() as snapshot:
            entry = snapshot.today.house.hand_entry(table, hand, day)
            return tell_hand(snapshot.today, entry, snapshot.position_of(as_of))

    def show(self, entry: str, *, as_of: Moment | None = None) -> "HandStory":
        """Any entry's story, by the id that `entries`, `trace` or `events` gives."""
        from projections.reports.entries.story import entry_named, tell_hand

        with self._session.snapshot() as snapshot:
            history = snapshot.log.history
            return tell_hand(
                snapshot.today, entry_named(history, entry), snapshot.position_of(as_of)
            )

    def trace(self, account: str, **scope: Unpack[Scope]) -> Report:
        """The bookings that add up to a general-ledger account's change, with their sources."""
        from ledger.history import report_from_log
        from projections.reports.accounts.trace import trace

        return report_from_log(self._session, partial(trace, account=account), scope)

    def sample(
        self,
        size: int,
        seed: str | int,
        *,
        kind: str | None = None,
        by_amount: bool = False,
        table: str | None = None,
        **scope: Unpack[Scope],
    ) -> Report:
        """A repeatable sample of the period's entries: uniform, or by monetary unit."""
        from ledger.history import report_from_log
        from projections.reports.review.sample import sample

        text = storable(str(seed), parameter("seed"))
        draw = partial(sample, size=size, seed=text, kind=kind, by_amount=by_amount, table=table)
        return report_from_log(self._session, draw, scope)

    def changes(self, since: Moment, until: Moment | None = None, **days: Unpack[Days]) -> Report:
        """The period's figures that differ between two moments, with the bookings responsible."""
        from ledger.history import changes

        return changes(self._session, since, until, period_of(days))

    def verify(
        self,
        *,
        checkpoint: FilePath | Iterable[FilePath] | None = None,
        key: FilePath | None = None,
        rerule: bool = False,
        accept_recovery: str | Iterable[str] = (),
        since: tuple[int, str] | None = None,
    ) -> "Verification":
        """Check the log, and the read models against it. Raises Damaged, and changes nothing.

        The log must extend each `checkpoint`, which the public `key` must have signed. `rerule`
        rules on the hands again. `accept_recovery` names the recoveries of staff keys that you
        have looked into. `since` is the position and root of an earlier verification: what it
        covered is then taken on trust, and only what is new is checked.
        """
        from ledger.audit.verifying import verify

        accepted = [accept_recovery] if isinstance(accept_recovery, str) else accept_recovery
        files = _paths(checkpoint or ()), _path(key)
        return verify(self._session, *files, accepted, rerule=rerule, since=_checked(since))

    @staticmethod
    def keygen(name: FilePath, *, passphrase: str | None = None) -> tuple[Path, Path]:
        """Write NAME.key, for its owner only, and NAME.pub. Neither is ever overwritten."""
        from ledger.files.keys import generate_keys

        return generate_keys(Path(name), passphrase)

    def checkpoint(
        self, key: FilePath, output: FilePath, *, since: tuple[int, str] | None = None
    ) -> "LogState":
        """Sign the log's root, having hashed its events again: all, or those after `since`."""
        from ledger.audit.checkpoints import write_checkpoint

        return write_checkpoint(self._session, Path(key), Path(output), _checked(since))

    def receipt_for(
        self,
        entry: str,
        output: FilePath,
        *,
        checkpoint: FilePath | None = None,
        key: FilePath | None = None,
        player: str | None = None,
        everyone: bool = False,
    ) -> "Receipt":
        """Prove any entry, as `receipt` proves a hand."""
        from ledger.audit.receipts import ReceiptOrder, issue_receipt
        from projections.reports.entries.story import entry_named

        with self._session.snapshot() as snapshot:
            entry = entry_named(snapshot.log.history, entry)
            order = ReceiptOrder(Path(output), _path(checkpoint), _path(key), player, everyone)
            return issue_receipt(snapshot, entry, order)

    def receipt(
        self,
        table: str,
        hand: str | int,
        day: Day,
        output: FilePath,
        *,
        checkpoint: FilePath | None = None,
        key: FilePath | None = None,
        player: str | None = None,
        everyone: bool = False,
    ) -> "Receipt":
        """Prove that a hand stood, with the private `key`; or only was booked, with a `checkpoint`.

        A hand with several patrons needs `player`, which leaves the others out, or `everyone`.
        """
        from ledger.audit.receipts import ReceiptOrder, issue_receipt

        with self._session.snapshot() as snapshot:
            entry = snapshot.today.house.hand_entry(table, hand, day)
            order = ReceiptOrder(Path(output), _path(checkpoint), _path(key), player, everyone)
            return issue_receipt(snapshot, entry, order)

    @staticmethod
    def check_receipt(receipt: FilePath, key: FilePath) -> "Receipt":
        """The entry that a receipt proves to the holder of this public key. Raises Damaged."""
        from ledger.audit.receipts import check_receipt

        return check_receipt(Path(receipt), Path(key))

    def archive(self, output: FilePath) -> "LogState":
        """Write the whole log to one compressed file, for its owner only."""
        from ledger.audit.archives import write_archive
        from ledger.log.hashes import open_log

        with self._session.db.reading() as head:
            return write_archive(
                open_log(self._session.db, head), Path(output), self._session.progress
            )

    def restore(self, archive: FilePath) -> "LogState":
        """Create this ledger from an archive. `events` is 0 if it held exactly that log already."""
        from ledger.audit.restoring import restore

        return restore(self._session.db, Path(archive), self._session.progress)

    def dealers(self, *, pairs: bool = False, **scope: Unpack[Scope]) -> Report:
        """Each dealer's hands and mistakes; or, with `pairs`, the players whom they overpaid."""
        return self.report("dealers", pairs=pairs, **scope)

    def audit_page(self, **scope: Unpack[Scope]) -> "AuditPage":
        """Every figure of the audit report, from one snapshot."""
        from ledger.history import audit_page

        return audit_page(self._session, period_of(scope), scope.get("as_of"))

    def simulate(
        self,
        output: FilePath,
        *,
        hands: int | None = None,
        seed: int = 0,
        start: Day | None = None,
        days: int | None = None,
        style: Literal["full", "cards", "money"] = "full",
        counts: FilePath | None = None,
        mistakes: float = 0,
        variances: float = 0,
        collusion: float = 0,
        planted: FilePath | None = None,
    ) -> "Simulation":
        """Write a play log that goes on from where the ledger stands. Nothing is booked.

        The rates are chances: of a mistake in a hand, of a variance in a table's daily count, and
        of one dealer overpaying one player in a hand that they share.
        """
        from ledger.simulation.floor import run_floor
        from ledger.simulation.plan import Request, plan_for
        from ledger.simulation.sheets import open_sheets

        request = Request(hands, seed, start, days, style, mistakes, variances, collusion)
        if variances and counts is None:
            raise refusal("variances are planted in a count sheet", "Add --counts FILE.")
        with self._session.books() as books:
            plan = plan_for(books, request)
        with open_sheets(plan, Path(output), _path(counts), _path(planted)) as sheets:
            return run_floor(plan, sheets, self._session.progress)

    def odds(self, table: str) -> Report:
        """What a table's latest rules are worth to the house."""
        from ledger.odds import odds_report

        with self._session.books() as books:
            return odds_report(books.house.table(table))

    def application(self, name: str = "pitledger") -> "Application[str]":
        """The log as a read-only eventsourcing application, for a Follower to pull from.

        A follower keeps its position under this name, so give each of its ledgers another.
        """
        from ledger.log.application import LedgerApplication

        return LedgerApplication(self._session.db, name)

    def _correct(
        self, name: str, reason: str | None, approved_by: str | None, /, **arguments: Any
    ) -> "Outcome":
        from ledger.commands.approvals.correcting import correct

        return correct(self._session, name, reason, approved_by, arguments)


def _finding_filters(
    hand: str | int | None, min_cost: Decimal | str | int | None, **names: str | None
) -> dict[str, Any]:
    cents = None if min_cost is None else parse_cents(min_cost)
    return {**names, "hand": _text(hand), "min_cost": cents}


def _text(value: object) -> str | None:
    return None if value is None else str(value)


def _ignore(*_: object) -> None:
    pass


def _path(path: FilePath | None) -> Path | None:
    return None if path is None else Path(path)


def _paths(paths: FilePath | Iterable[FilePath]) -> list[Path]:
    return [Path(path) for path in ([paths] if isinstance(paths, str | PathLike) else paths)]


def _checked(since: tuple[int, str] | None) -> tuple[int, str] | None:
    if since is not None and not (type(since[0]) is int and since[0] > 0):
        raise refusal(f"{since[0]!r} is not a position", "Give the one that verify returned.")
    return since


def _ids(given: Ids) -> list[str]:
    return [str(given)] if isinstance(given, str | int) else list(map(str, given))


def _login_name() -> str:
    try:
        return getpass.getuser()
    except (KeyError, OSError):  # a container's user may have no name
        return "unknown"
