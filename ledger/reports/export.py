"""Reports and the general-ledger journal as files, in any of their formats."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import cast

from domain.problems import refusal
from domain.steps import parameter, words
from ledger.files.writing import write_whole
from ledger.formats.journal import journal_bytes
from ledger.formats.packages import PACKAGES, Package, package_files
from ledger.formats.reports import format_named_by, report_bytes
from ledger.overwriting import refuse_to_overwrite_input
from ledger.session import Scope, Session
from projections.report import Report
from projections.reports import REPORTS
from projections.reports.accounts.journal import JournalReport

JOURNAL_FORMATS = ("hledger", "beancount", "csv", "excel-csv", *PACKAGES)
_FORMAT_BY_SUFFIX = {
    ".journal": "hledger",
    ".hledger": "hledger",
    ".beancount": "beancount",
    ".bean": "beancount",
    ".csv": "csv",
}


@dataclass(frozen=True, slots=True)
class Export:
    """A journal, ready to load into other books."""

    contents: Sequence[bytes]  # one for each file; there are several only past a package's limit
    files: Sequence[Path]  # where the contents were written, if anywhere
    notices: Sequence[str]  # what to know before loading it


def save_report(session: Session, report: Report, output: Path, form: str | None) -> None:
    """Write a private file, whole or not at all, and never over an input."""
    refuse_to_overwrite_input(output, session)
    write_whole(output, report_bytes(report, form or format_named_by(output)))


def export(
    session: Session, output: Path | None, form: str | None, scope: Scope, **options: bool
) -> Export:
    """Draw the journal, and write it to `output` if that is given."""
    form = _checked_format(form, output)
    package = PACKAGES.get(form)
    if package:
        options |= {"classes": True, "no_numbers": not package.takes_numbers}
    journal = cast(JournalReport, session.report(REPORTS["journal"].drawing(**options), scope))
    notices = list(journal.notes)
    if journal.repeats_history and form not in ("hledger", "beancount"):
        lead = "this journal starts with the balances of all earlier periods. If you have posted"
        notices.append(words(lead, " those periods, export it with ", parameter("no_opening")))
    if package:
        contents = package_files(journal, package, split=output is not None)
        notices += _about_accounts(journal, package)
        notices += _about_files(journal, package, output, len(contents))
    elif form in ("hledger", "beancount"):
        contents = [journal_bytes(journal, form)]
    else:
        contents = [report_bytes(journal, form)]
    files = [_numbered(output, number + 1) for number in range(len(contents))] if output else []
    for path in files:  # before any is written, so that a refusal leaves no half of a journal
        refuse_to_overwrite_input(path, session)
    for path, content in zip(files, contents, strict=False):
        write_whole(path, content)
    return Export(contents, files, notices)


def _checked_format(form: str | None, output: Path | None) -> str:
    suffix = output.suffix.lower() if output else ""
    form = form or _FORMAT_BY_SUFFIX.get(suffix)
    if form is None or form not in JOURNAL_FORMATS:
        cause = f"'{form}' is not a journal format" if form else "the journal needs a format"
        choices = f" hledger, beancount or csv; or {', '.join(PACKAGES)}."
        raise refusal(cause, words("Add ", parameter("form"), choices))
    if suffix in (".xlsx", ".xls", ".ods"):
        remedy = words("Give ", parameter("output"), " another ending, such as .csv.")
        raise refusal(f"the {form} journal is text, not a workbook", remedy)
    return form


def _about_accounts(journal: JournalReport, package: Package) -> Iterator[str]:
    used = {str(row["account"]) for row in journal}
    if unmapped := ", ".join(sorted(used - {*journal.names.values()})):
        why = "" if package.takes_numbers else f". {package.title} takes names, not numbers"
        yield f"[accounts] in the house file has no name of yours for {unmapped}{why}"
    for ours in package.own_accounts:
        if journal.names.get(ours, ours) in used:
            yield (
                f"{package.title} takes no journal lines on its own bank or receivables accounts,"
                f" so [accounts] in the house file must give a clearing account for {ours}"
            )


def _about_files(
    journal: JournalReport, package: Package, output: Path | None, files: int
) -> Iterator[str]:
    if not package.most_lines:
        return
    limit = f"{package.title} takes {package.most_lines + 1:,} lines a file"
    if output is None and len(journal) > package.most_lines:
        split, shorten = parameter("output"), parameter("summary")
        yield words(limit, ". Add ", split, " to have this split, or ", shorten, " to shorten it")
    if output and files > 1:
        yield f"{limit}: import all {files}, {output} to {_numbered(output, files)}"
    if output and (stale := _numbered(output, files + 1)).exists():
        yield f"{stale} is left from an earlier export. It is not part of this journal"


def _numbered(output: Path, number: int) -> Path:
    return output if number == 1 else output.with_stem(f"{output.stem}-{number}")
