"""A play log or count sheet on disk or standard input, in any form."""

from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import replace
from datetime import datetime
from pathlib import Path
from typing import Self

from domain.entries import Entry, Source
from domain.house import House
from domain.problems import Refused, refusal
from ledger.files import file_error
from ledger.reading.cells import RawRows
from ledger.reading.content import Content, source_name
from ledger.reading.counts import CountReader
from ledger.reading.options import ReadOptions
from ledger.reading.order import first_time
from ledger.reading.play import PlayReader
from ledger.reading.sheet import Notices, Rejected, Sheet
from ledger.reading.text import Opened, open_text

_ZIP = b"PK\x03\x04"
_OLD_OFFICE = b"\xd0\xcf\x11\xe0"


def reader_for(sheet: Sheet) -> PlayReader | CountReader:
    return PlayReader(sheet) if sheet.header.kind == "play" else CountReader(sheet)


@contextmanager
def naming_file(name: str) -> Iterator[None]:
    """Gives the file's name to whatever goes wrong inside."""
    try:
        yield
    except Refused as error:
        raise Refused(*(replace(p, file=p.file or name) for p in error.problems)) from None
    except OSError as error:
        raise file_error(error, name) from error


class InputFile:
    """Making one reads the file's head, and refuses a file that is wrong as a whole."""

    def __init__(self, path: Path | str, house: House, options: ReadOptions) -> None:
        self._house = house
        self._options = options
        self._name = source_name(path)
        self.notices = Notices()
        with ExitStack() as cleanup, naming_file(self._name):
            self._content = Content(path, cleanup)
            self.source = Source(self._name, self._content.sha256)
            self.size_bytes = self._content.size_bytes
            self._open = self._opener(cleanup)
            self.first_time: datetime | None = None
            opened = self._open(False)
            if opened.header.kind == "play":
                self.first_time = first_time(self._sheet(opened), opened.rows)
            self._cleanup = cleanup.pop_all()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self._cleanup.close()

    @property
    def bytes_read(self) -> int:
        return self._content.position

    def entries(self) -> Iterator[Entry | Rejected]:
        with naming_file(self._name):
            opened = self._open(True)
            reader = reader_for(self._sheet(opened))
            yield from reader.read(opened.rows)
            yield from reader.unfinished()
        self._content.position = self.size_bytes

    def _sheet(self, opened: Opened) -> Sheet:
        return Sheet(
            opened.header,
            self.source,
            self._house,
            self._options,
            self.notices,
            self._reread,
            opened.separator,
        )

    def _reread(self) -> RawRows:
        return self._open(False).rows

    def _opener(self, cleanup: ExitStack) -> Callable[[bool], Opened]:
        head = next(self._content.chunks(), b"")
        if head.startswith(_OLD_OFFICE):
            raise refusal(
                "this is an old .xls workbook, or one locked with a password",
                "Save it as .xlsx with no password, or as CSV.",
            )
        if not head.startswith(_ZIP):
            return self._open_text
        from ledger.reading.workbook import Workbook

        vendor_names = self._house.casino.columns
        return Workbook(
            self._content, vendor_names, self._options.sheet, self.notices, cleanup
        ).open

    def _open_text(self, reports_progress: bool) -> Opened:
        chunks = self._content.chunks(reports_progress=reports_progress)
        vendor_names = self._house.casino.columns
        opened = open_text(chunks, self._name, vendor_names, self._options.encoding, self.notices)
        if opened is None:
            raise refusal("the file is empty", "Give a play log or a count sheet, with its header.")
        return opened
