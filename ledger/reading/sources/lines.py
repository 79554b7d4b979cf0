"""Text into lines, as it arrives and in bounded memory."""

from collections.abc import Iterable, Iterator
from itertools import chain

from domain.problems import Refused, refusal
from domain.steps import parameter, words
from ledger.files.decoding import decoded, encoding_of
from ledger.reading.limits import MOST_LINE_CHARACTERS
from ledger.reading.options import Reading


def overlong_line() -> Refused:
    return refusal(
        "the line is over the limit of 1 MB", "Check that this is a play log or a count sheet."
    )


class Lines:
    """An overlong line is given as soon as it passes the limit, and the rest of it is dropped."""

    def __init__(self, chunks: Iterable[bytes], reading: Reading, encoding: str | None) -> None:
        """With no encoding, the first chunk to arrive shows which it is."""
        self._reading = reading
        self.is_unended = False  # whether the line just given is the last, and has no break
        self.pending = ""  # the start of a line whose end has not come
        blocks = self._blocks(self._texts(iter(chunks), encoding))
        self.numbered: Iterator[tuple[int, str]] = enumerate(chain.from_iterable(blocks), start=1)

    def _texts(self, chunks: Iterator[bytes], encoding: str | None) -> Iterator[str]:
        first = next(chunks, b"")
        encoding = encoding or encoding_of(first)
        if not encoding.startswith("utf-8"):
            name = encoding.upper().replace("CP1252", "Windows-1252")
            self._reading.notices.add(f"read the text as {name}")
        try:
            yield from decoded(chain([first], chunks), encoding)
        except UnicodeError:
            remedy = words("Check ", parameter("encoding"), ".")
            raise refusal("the file is not text in that encoding", remedy) from None

    def _blocks(self, texts: Iterable[str]) -> Iterator[list[str]]:
        pending, is_dropping, after_return = "", False, False
        for arrived in filter(None, texts):
            # A feed's line ends at its carriage return, with no wait for a line feed.
            text = arrived.removeprefix("\n") if after_return else arrived
            after_return = arrived[-1] == "\r"
            text = text.replace("\r\n", "\n").replace("\r", "\n")
            if is_dropping:
                _, line_break, text = text.partition("\n")
                is_dropping = not line_break
            # Files joined end to end have a byte-order mark each.
            *lines, pending = f"\n{pending}{text}".replace("\n\ufeff", "\n").split("\n")[1:]
            if len(pending) > MOST_LINE_CHARACTERS:
                lines.append(pending)
                pending, is_dropping = "", True
            self.pending = pending
            yield lines
        if pending.strip("\x1a"):  # DOS programs end a file with this character
            self.is_unended = True
            yield [pending]
