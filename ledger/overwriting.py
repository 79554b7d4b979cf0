"""An output file never takes the place of an input.

An input is a house file, a bank statement, or any file whose headings `import` recognises. A few
reports have such headings too, and are known by their others. Simulated play looks just like real
play, so it may be replaced only while it has the mark that pitledger puts on what it writes.
"""

from contextlib import suppress
from pathlib import Path

from domain.house.casino import Casino
from domain.house.house import House
from domain.problems import LedgerError, Problem, Refused
from ledger.files.writing import is_evidence, is_our_output, refuse_to_replace_the_irreplaceable
from ledger.session import Session

_REJECTS = "file of rejected rows"
_ONLY_IN_REPORTS = (
    {"prior_over_short"},  # master
    {"entry", "movement"},  # jackpots
    {"entry", "direction", "cage"},  # instruments
    {"entry", "posting_day"},  # events
)


def refuse_to_overwrite_input(
    path: Path, session: Session | None, *, by_rejects: bool = False
) -> None:
    """With `by_rejects`, rejected rows are to be written, and may replace earlier rejects."""
    if not path.is_file():
        return
    refuse_to_replace_the_irreplaceable(path)
    if path.suffix.lower() == ".toml":
        raise _would_destroy(path, "house file")
    what = None if is_evidence(path) else _kind_of_input(path, session)
    # Rejected rows may be nowhere else, though it was pitledger that wrote them.
    if what and not (by_rejects if what == _REJECTS else is_our_output(path)):
        raise _would_destroy(path, what)


def _kind_of_input(path: Path, session: Session | None) -> str | None:
    from ledger.reading.bank.statement import is_statement  # slow to load, and seldom needed
    from ledger.reading.input_file import InputFile
    from ledger.reading.options import ReadOptions

    with suppress(LedgerError):  # it is no sheet; or the command will report the ledger's fault
        house = _house_of(session)
        if is_statement(path, house):
            return "bank statement"
        with InputFile(path, house, ReadOptions()) as file:
            if file.header.is_of_rejects:
                return _REJECTS
            names = {"_".join(name.lower().split()) for name in file.header.names}
            is_report = any(names >= headings for headings in _ONLY_IN_REPORTS)
            return None if is_report else file.header.layout.title
    return None


def _house_of(session: Session | None) -> House:
    """A group's report has no ledger, so it knows only the headings that every house reads."""
    if session is None:
        return House(Casino(timezone="UTC"), {})
    with session.books() as books:
        return books.house


def refuse_to_put_rejects_over_input(path: Path, session: Session) -> None:
    """Check the rejects file, and the files beside it that other kinds of sheet would use."""
    from ledger.reading.sheets.kinds import READERS

    beside = (Path(path.parent, f"{path.stem}-{kind.name}{path.suffix}") for kind in READERS)
    for each in (path, *beside):
        refuse_to_overwrite_input(each, session, by_rejects=True)


def _would_destroy(path: Path, what: str) -> Refused:
    cause = f"this is a {what}, and writing here would destroy it"
    return Refused(Problem(cause, "Choose another name, or move that file away.", path.name))
