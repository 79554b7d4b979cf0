"""Bytes into lines of text, as they arrive and in bounded memory."""

import codecs
from collections.abc import Iterable, Iterator
from itertools import chain

from domain.problems import Refused, refusal
from ledger.reading.cells import NOT_TEXT
from ledger.reading.limits import MOST_LINE_CHARACTERS
from ledger.reading.sheet import Notices

_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32-le"),
    (codecs.BOM_UTF32_BE, "utf-32-be"),
    (codecs.BOM_UTF8, "utf-8"),
    (codecs.BOM_UTF16_LE, "utf-16-le"),
    (codecs.BOM_UTF16_BE, "utf-16-be"),
)
_BYTES_TO_JUDGE = 4
_LOST = "\udcff"  # stands for bytes that did not decode; every cell refuses it
codecs.register_error("pitledger-lost", lambda error: (_LOST, getattr(error, "end", 0)))


def overlong_line() -> Refused:
    return refusal(
        "the line is over the limit of 1 MB", "Check that this is a play log or a count sheet."
    )


def _encoding_of(head: bytes, stated: str | None) -> str | None:
    for mark, encoding in _MARKS:
        if head.startswith(mark):
            return encoding
    if stated:
        return {"utf-16": "utf-16-le", "utf-32": "utf-32-le"}.get(
            codecs.lookup(stated).name, stated
        )
    zeros = "".join("x" if byte else "0" for byte in head[:4])
    return {"x0x0": "utf-16-le", "0x0x": "utf-16-be"}.get(zeros)


class Lines:
    """A line over the limit comes early and clipped, still over it; its remainder is dropped."""

    def __init__(self, chunks: Iterable[bytes], encoding: str | None, notices: Notices) -> None:
        self._chunks = iter(chunks)
        self._stated_encoding = encoding
        self._notices = notices
        self._may_be_windows = False
        self.is_unended = False  # whether the line just given is the last, and has no break

    def numbered(self) -> Iterator[tuple[int, str]]:
        return enumerate(chain.from_iterable(self._blocks()), start=1)

    def _blocks(self) -> Iterator[list[str]]:
        pending, is_dropping = "", False
        for text in self._texts():
            if is_dropping:
                _, line_break, text = text.partition("\n")
                is_dropping = not line_break
            text = pending + text
            *lines, pending = text.split("\n")
            if len(pending) > MOST_LINE_CHARACTERS:
                lines.append(pending)
                pending, is_dropping = "", True
            yield lines if text.isascii() else [self._mended(line) for line in lines]
        if pending.strip("\x1a"):  # DOS programs end a file with this character
            self.is_unended = True
            yield [self._mended(pending)]

    def _texts(self) -> Iterator[str]:
        """Decoded chunks in which every line break is a line feed."""
        head = b""
        while len(head) < _BYTES_TO_JUDGE and (chunk := next(self._chunks, None)) is not None:
            head += chunk
        decoder = self._decoder(head)
        after_return = False
        for chunk in chain([head], self._chunks, [None]):
            try:
                text = decoder.decode(chunk or b"", final=chunk is None)
            except UnicodeError:
                raise refusal(
                    "the file is not text in that encoding", "Check --encoding."
                ) from None
            if text:
                skip = after_return and text[0] == "\n"
                after_return = text[-1] == "\r"
                text = text[1:] if skip else text
                yield text.replace("\r\n", "\n").replace("\r", "\n") if "\r" in text else text

    def _decoder(self, head: bytes) -> codecs.IncrementalDecoder:
        encoding = _encoding_of(head, self._stated_encoding)
        if encoding is None:
            self._may_be_windows = True
            return codecs.getincrementaldecoder("utf-8")("surrogateescape")
        if encoding != "utf-8":
            self._notices.add(f"read the text as {encoding.upper()}")
        return codecs.getincrementaldecoder(encoding)("pitledger-lost")

    def _mended(self, line: str) -> str:
        """Unmarked text is UTF-8 unless its first bytes beyond ASCII show otherwise."""
        if line.isascii():
            return line
        if self._may_be_windows:
            if NOT_TEXT.search(line.replace("\0", "")):
                self._notices.add("read the text as Windows-1252")
                return line.encode("utf-8", "surrogateescape").decode("cp1252", "pitledger-lost")
            self._may_be_windows = False
        return line.removeprefix("\ufeff")  # files joined end to end have a mark each
