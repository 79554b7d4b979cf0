"""Bytes into text, for every file that a person may have saved. chardet names the encoding."""

import codecs
import re
from collections.abc import Callable, Iterable, Iterator
from itertools import chain

from domain.problems import Problem, Refused, refusal

LOST = "\udcff"  # stands for bytes that did not decode
_SELF_EVIDENT = ("utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32")
# In fours, for UTF-16 and UTF-32. Little follows the accent, since a later line may be damaged.
_UP_TO_FIRST_ACCENT = re.compile(rb"(?:[\x00-\x7f]{4})*+.{0,12}", re.DOTALL)
_OPENING_BYTES = 100
_MOST_SAMPLE_BYTES = 100_000
codecs.register_error("pitledger-lost", lambda error: (LOST, getattr(error, "end", 0)))


def to_text(content: bytes, name: str | None = None) -> str:
    """A small file's text, with no byte-order mark, and a line feed for every line break."""
    text = "".join(decoded([content])).replace("\r\n", "\n").replace("\r", "\n")
    if LOST in text:
        line = text.count("\n", 0, text.index(LOST)) + 1
        raise Refused(Problem("this is not text", "Save the file as UTF-8.", name, line))
    return text


def decoded(
    chunks: Iterable[bytes],
    stated: str | None = None,
    on_encoding: Callable[[str], None] = lambda _: None,
) -> Iterator[str]:
    """Text as it arrives. ASCII lines say nothing of the encoding, so the first other one does."""
    chunks, opening, held = iter(chunks), b"", b""
    for chunk in chunks:
        held += chunk
        end = max(held.rfind(b"\n"), held.rfind(b"\r")) + 1
        if len(held) > _MOST_SAMPLE_BYTES + end or (end and (stated or not _is_ascii(held[:end]))):
            break
        opening = opening or held[: min(end, _OPENING_BYTES)]
        end = len(held) if opening and _is_ascii(held) else end
        yield held[:end].decode("ascii")
        held = held[end:]
    encoding = _encoding_of(opening + held, stated)
    on_encoding(encoding)
    try:
        yield from codecs.iterdecode(chain([held], chunks), encoding, "pitledger-lost")
    except UnicodeError:
        raise refusal("the file is not text in that encoding", "Check --encoding.") from None


def _is_ascii(content: bytes) -> bool:
    return content.isascii() and b"\0" not in content


def _encoding_of(content: bytes, stated: str | None) -> str:
    if _is_ascii(content):
        return stated or "utf-8"
    import chardet  # slow to load, and most files never need it

    sample = next(_UP_TO_FIRST_ACCENT.finditer(content))[0]
    choices = (*_SELF_EVIDENT, "utf-8", "cp1252")
    found = chardet.detect(sample, include_encodings=choices, compat_names=False)["encoding"]
    return found if found in _SELF_EVIDENT else stated or found or "utf-8"
