"""The steps of one night, in order. Each is harmless to repeat, so a run may die anywhere."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from datetime import UTC, datetime
from functools import partial
from pathlib import Path

from msgspec.structs import replace

from domain.calendar import Period, add_days
from domain.problems import Damaged, LedgerError, Problem, Refused, Unavailable, refusal
from domain.rules.status.kinds import counted_kinds, summary_of
from domain.rules.status.verdict import BooksVerdict, is_due
from domain.steps import parameter, words
from ledger.audit.notes import read_note
from ledger.commands.days.closing import close_automatically
from ledger.commands.importing.importing import import_unattended
from ledger.commands.importing.left_out import note_left_out
from ledger.files.keys import PrivateKey
from ledger.files.lock import only_run
from ledger.files.writing import file_error, make_folder
from ledger.formats.reports import check_format
from ledger.log.tree import origin_of, stored_root
from ledger.nightly.calls import Calls
from ledger.nightly.inbox import Inbox
from ledger.nightly.memory import CHECKPOINTS, is_unreadable, recall
from ledger.nightly.reports_folder import ReportsFolder
from ledger.nightly.results import Night, NightDay
from ledger.results import Outcome
from ledger.session import Session
from projections.facts.counts.checks import day_checks
from projections.models.days import first_open_day, last_position_before, open_days
from projections.report import Value

_USUAL_INBOX = Path("inbox")
_MOST_SETTLE_SECONDS = 600
_NEEDS_PERSON = 1
_STOPPED = {
    Damaged.exit_code: "Stopped: the ledger fails verification.",
    Unavailable.exit_code: (
        "Stopped: the database or the disk is unavailable. Running this again is harmless."
    ),
}


@dataclass(frozen=True, slots=True)
class NightPlan:
    inbox: Path | None  # None for the usual one, which need not exist
    reports: Path
    close: bool  # whether clean days are closed or, where there are staff, asked for
    approved_by: str | None  # whose standing instruction the closes follow
    key: PrivateKey | None
    settle_seconds: float
    formats: Sequence[str]  # each report is written in each of them

    def check(self) -> None:
        """Refuse now, while nothing has been stored, what would fail later."""
        if not 0 <= self.settle_seconds <= _MOST_SETTLE_SECONDS:
            remedy = f"Give 0 to {_MOST_SETTLE_SECONDS} seconds."
            raise refusal(words(parameter("settle"), f" cannot be {self.settle_seconds:g}"), remedy)
        if self.inbox is not None and not self.inbox.is_dir():
            remedy = words("Check ", parameter("inbox"), ", and that its disk or share is mounted.")
            raise Refused(Problem("there is no such folder", remedy, str(self.inbox)))
        if self.approved_by and not self.close:
            cause = words(parameter("approved_by"), " is only for ", parameter("close"))
            raise refusal(cause, "Give both, or neither.")
        for form in self.formats:
            check_format(form)


def run_night(ledger: Calls, session: Session, plan: NightPlan) -> Night:
    plan.check()
    if plan.close and session.sign_with:
        session.signing_key()  # a bad key is refused now, while nothing has been stored
    with suppress(Damaged):  # damage is for the run to report
        session.upgrade()  # a missing ledger is refused before any folder is made
        recall(plan.reports, session.books)  # and another ledger's folder before it is touched
    with only_run(make_folder(plan.reports), "nightly", session.db.wait_seconds, session.notify):
        return NightRun(ledger, session, plan).run()


class NightRun:
    def __init__(self, ledger: Calls, session: Session, plan: NightPlan) -> None:
        self._ledger = ledger
        self._session = session
        self._books = session.books
        self._plan = plan
        self._night = Night()
        self._verdict = BooksVerdict("")

    def run(self) -> Night:
        night = self._night
        try:
            self._steps()
        except (LedgerError, OSError) as error:
            stop = file_error(error) if isinstance(error, OSError) else error
            night.problems += stop.problems
            # A refusal's own code would promise that nothing was stored.
            is_grave = isinstance(stop, Damaged | Unavailable)
            night.exit_code = stop.exit_code if is_grave else _NEEDS_PERSON
        else:
            refused = any(file.problems for file in night.files)
            if self._verdict.needs_person or refused or night.problems:
                night.exit_code = _NEEDS_PERSON
        night.verdict = self._headline()
        return night

    def _headline(self) -> str:
        if self._night.exit_code in _STOPPED:
            return _STOPPED[self._night.exit_code]
        if self._night.exit_code and not self._verdict.needs_person:
            return "Needs a person: a file was refused, or the run met a problem."
        return self._verdict.headline

    def _steps(self) -> None:
        plan, night = self._plan, self._night
        memory = recall(plan.reports, self._books)
        if is_unreadable(plan.reports, memory):
            night.notices.append(
                f"the memory in {plan.reports} is unreadable, so all is done afresh"
            )
        with self._books() as books:
            origin = origin_of(books.as_logged)
            inbox = Inbox(plan.inbox or _USUAL_INBOX, books.house, night, plan.reports)
            today = books.house.casino.calendar.gaming_day(datetime.now(UTC))
        if plan.inbox or _USUAL_INBOX.is_dir():
            inbox.take(memory.files, plan.settle_seconds, partial(import_unattended, self._session))
            for file, day in inbox.left_out:
                with suppress(Refused):  # the ledger takes no write, as the file's own error says
                    note_left_out(self._session, file, day)
        else:
            night.notices.append(f"there is no folder {_USUAL_INBOX} here, so nothing was imported")
        verified = self._verify(memory.since)  # before anything is signed or reported
        self._reconcile(today, inbox.incomplete_from)
        if any(day.closed or day.request for day in night.days):
            verified = self._verify(verified)
        self._list_what_is_due(today)
        folder = ReportsFolder(
            self._ledger, self._session.db.reading, plan.reports, plan.formats, night
        )
        with self._books() as books:
            due = folder.survey(books, memory, today)
        replace(
            folder.write(due, memory),
            signed=self._sign(plan.key, verified) if plan.key else memory.signed,
            origin=origin,
            position=verified[0],
            root=verified[1],
            today=today,
            files=inbox.imported,
        ).save(plan.reports)

    def _list_what_is_due(self, today: str) -> None:
        due: list[Mapping[str, Value]] = []
        early: list[Mapping[str, Value]] = []
        for row in self._ledger.status():
            (due if is_due(str(row["kind"]), str(row["day"]), today) else early).append(row)
        self._night.status += due
        now, later = (
            summary_of(counted_kinds((str(row["kind"]), str(row["id"])) for row in rows))
            for rows in (due, early)
        )
        self._verdict = BooksVerdict(now, later)

    def _verify(self, since: tuple[int, str] | None) -> tuple[int, str]:
        night, passed = self._night, self._ledger.verify(since=since)
        night.verified += passed.events
        night.position, night.root = passed.position, passed.root
        problems = (Problem(cause, "No day is closed until then.") for cause in passed.notices)
        night.problems += [problem for problem in problems if problem not in night.problems]
        night.problems += [
            problem
            for recovery in passed.recoveries
            if (problem := Problem(str(recovery), "Tell the auditor.")) not in night.problems
        ]
        return passed.position, passed.root

    def _reconcile(self, today: str, incomplete_from: str) -> None:
        with self._books() as books:
            finished = [day for day in open_days(books.db) if day < today]
        # Nothing is signed while the log's own history is in doubt.
        may_close = self._plan.close and not self._night.problems
        for day in finished:
            state = self._ledger.reconcile(day)
            if state.closed:  # by another job, meanwhile
                continue
            done = None
            if may_close and state.may_close:
                done = self._close(day, today, incomplete_from)
            may_close = done is not None  # days close in order
            request = done.request if done else None
            counts = (state.variances, state.not_counted, state.open_findings)
            is_closed, needs_person = may_close and not request, state.needs_person or bool(request)
            self._night.days.append(
                NightDay(day, is_closed, needs_person, *counts, state.summary, request)
            )

    def _close(self, day: str, today: str, incomplete_from: str) -> Outcome | None:
        """None if it stays open with nothing asked for."""
        if day >= incomplete_from:  # a close cannot be undone
            self._night.notices.append(
                f"{day} stays open: a file that was not imported may hold some of its entries"
            )
            return None
        with self._books() as books:
            is_latest = open_days(books.db)[-1:] == [day]
            if is_latest and not day_checks(books, day):
                self._night.notices.append(f"{day} stays open: no table's log or count has come")
                return None
        if not self._night.days:
            self._verify_again(Period(day, add_days(today, -1)))
        try:
            if self._session.sign_with:  # this only asks: an approver will look, and sign
                done = self._ledger.close_day(day, through=True)
            else:
                done = close_automatically(self._session, day, self._plan.approved_by)
        except Refused as error:  # for want of a key, or somebody has booked or signed meanwhile
            with self._books() as books:
                is_closed = day < first_open_day(books.db)
            if is_closed:
                self._night.notices += (problem.cause for problem in error.problems)
            else:
                self._night.problems += error.problems
            return Outcome(f"{day} is already closed.") if is_closed else None
        self._night.notices += done.warnings
        return done

    def _verify_again(self, days: Period) -> None:
        """A close is for good, so what earlier runs verified of the open days is checked again."""
        with self._books() as books:
            before = last_position_before(books.db, days)
            since = (before, stored_root(books.as_logged, before).hex()) if before else None
        self._ledger.verify(since=since)

    def _sign(self, key: PrivateKey, verified: tuple[int, str]) -> str:
        """Named for what it signs, so that no checkpoint ever replaces a different one."""
        folder = make_folder(self._plan.reports / CHECKPOINTS)
        draft = self._plan.reports / ".checkpoint.part"
        draft.unlink(missing_ok=True)
        signed = self._ledger.checkpoint(key.path, draft, since=verified)
        path = draft.replace(folder / f"{signed.position:012d}-{signed.root[:8]}.checkpoint")
        self._night.checkpoint = str(path)
        return read_note(path)
