"""Setting a ledger up, and booking what the floor and the cage send."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import nullcontext
from datetime import datetime
from decimal import Decimal
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Literal, Unpack

from domain.calendar import parse_day
from domain.problems import Problem, refusal
from domain.signoff import sign_off, storable
from domain.steps import parameter, words
from ledger.api.arguments import (
    FileOptions,
    RowOptions,
    SheetOptions,
    optional_path,
    optional_text,
    paths_of,
    read_options,
)
from ledger.session import Day, FilePath, Session

if TYPE_CHECKING:
    from ledger.results import ImportResult, Outcome, StatementResult
    from ledger.simulation.result import Simulation


class Importing:
    """A part of the Ledger."""

    _session: Session

    @staticmethod
    def template(
        folder: FilePath = ".",
        form: Literal["csv", "xlsx"] = "csv",
        *,
        cage: bool = False,
        by_denomination: bool = False,
    ) -> list[Path]:
        """Write empty sheets and a house file to start from."""
        from ledger.reading.templates import write_templates

        return write_templates(Path(folder), form, cage=cage, by_denomination=by_denomination)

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
            "applies_from": optional_text(applies_from),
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
        expect_total: str | int | Decimal | None = None,
        **reading: Unpack[FileOptions],
    ) -> "ImportResult":
        """Book play logs and count sheets, all or nothing.

        Given `rejects`, the entries that cannot be booked go to that file and the rest are booked.
        """
        from ledger.commands.importing.importing import import_files

        options = read_options(reading, FileOptions)
        signoff = sign_off(self._session.by, reason, approved_by)
        if rebook and self._session.sign_with and not dry_run:
            from ledger.commands.approvals.rebooking import ask_to_rebook

            if rejects is not None or expect_total is not None:
                cause = words(
                    "a request to rebook takes neither ",
                    parameter("rejects"),
                    " nor ",
                    parameter("expect_total"),
                )
                raise refusal(
                    cause, words("Import with those first, and without ", parameter("rebook"), ".")
                )
            return ask_to_rebook(self._session, paths_of(paths), options, signoff)
        return import_files(
            self._session,
            paths_of(paths),
            options,
            signoff,
            dry_run=dry_run,
            rejects=optional_path(rejects),
            rebook=rebook,
            expect_total=expect_total,
        )

    def import_statement(
        self,
        path: FilePath,
        *,
        dry_run: bool = False,
        rebook: bool = False,
        reason: str | None = None,
        approved_by: str | None = None,
        **reading: Unpack[SheetOptions],
    ) -> "StatementResult":
        """Book the lines of a bank statement that are not yet booked, all or nothing."""
        from ledger.commands.approvals.rebooking import bring_back_lines
        from ledger.commands.importing.statement import import_statement

        options = read_options(reading, SheetOptions)
        signoff = sign_off(self._session.by, reason, None)
        return import_statement(
            self._session,
            Path(path),
            options,
            signoff,
            dry_run=dry_run,
            rebook=rebook,
            bring_back=partial(bring_back_lines, self._session, reason, approved_by),
        )

    def book(
        self,
        rows: Iterable[Mapping[str, object]],
        *,
        source: str = "api",
        **reading: Unpack[RowOptions],
    ) -> "ImportResult":
        """Book whole hands and slips, or counts, from dicts keyed like a file's columns."""
        from ledger.commands.importing.importing import book_rows

        options = read_options(reading, RowOptions)
        return book_rows(self._session, rows, storable(source, "source"), options)

    def follow(
        self,
        path: FilePath,
        *,
        stop: Callable[[], bool] = lambda: False,
        rejects: FilePath | None = None,
        set_aside: Callable[[Sequence[Problem]], None] | None = None,
        reason: str | None = None,
        approved_by: str | None = None,
        **reading: Unpack[RowOptions],
    ) -> "ImportResult":
        """Commit each entry of a growing file or a pipe (`-` is stdin) as it ends.

        Runs until the pipe closes or `stop()` is true. Unlike other calls it is many transactions,
        and what it has committed stays if it raises. An entry that cannot be booked is added to
        `rejects`, and `set_aside` hears why; without `set_aside`, `notify` does.
        """
        from ledger.commands.importing.following import Follower, Listener
        from ledger.commands.importing.importing import check_rejects_path
        from ledger.reading import Rejects

        options = read_options(reading, RowOptions)
        signoff = sign_off(self._session.by, reason, approved_by)
        listener = Listener(stop, self._session.notify, set_aside or self._tell_set_aside)
        file = None
        if rejects is not None:
            check_rejects_path(Path(rejects), [Path(path)])
            file = Rejects(Path(rejects), live=True)
        with file or nullcontext():
            return Follower(self._session, options, signoff, file, listener).run(Path(path))

    def _tell_set_aside(self, problems: Sequence[Problem]) -> None:
        for problem in problems:
            self._session.notify(f"set aside: {problem}. {problem.remedy}")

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
        statement: FilePath | None = None,
    ) -> "Simulation":
        """Write a play log that goes on from where the ledger stands. Nothing is booked.

        The rates are chances: of a mistake in a hand, of a variance in a table's daily count, and
        of one dealer overpaying one player in a hand that they share.
        """
        from ledger.simulation.floor import run_floor
        from ledger.simulation.plan import Request, plan_for
        from ledger.simulation.sheets import Paths, open_sheets

        request = Request(hands, seed, start, days, style, mistakes, variances, collusion)
        if variances and counts is None:
            remedy = words("Name one with ", parameter("counts"), ".")
            raise refusal("variances are planted in a count sheet", remedy)
        with self._session.books() as books:
            plan = plan_for(books, request)
        if statement is not None and plan.house.main_cage is None:
            cause = "the house has no cage, so nothing would go through the bank"
            raise refusal(cause, "Add [cage] to the house file, and run setup.")
        paths = Paths(*map(optional_path, (counts, planted, statement)))
        with open_sheets(plan, Path(output), paths) as sheets:
            return run_floor(plan, sheets, self._session.progress)
